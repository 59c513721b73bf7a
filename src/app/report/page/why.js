// Explains the open frame's score with a sentence for each heat map, the map's scale, and what each feature cost.

/** @type {(share: number) => string} */
const shareText = (share) => (share < 0.01 ? 'under 1%' : `${Math.round(100 * share)}%`);

/** @param {Viewer} viewer Each sentence is a button that lays its map over the picture. */
function fillMaps(viewer) {
  const maps = viewer.view?.maps ?? [];
  // Where no picture has a map, asking for this one would not give it one either.
  const obtainable = Boolean(viewer.view) && !viewer.view.still.requested && Object.keys(bulk.maps).length > 0;
  byId('maps-part').hidden = maps.length === 0 && !obtainable;
  byId('no-maps').hidden = maps.length > 0;
  byId('no-maps').querySelector('code').textContent = `--show ${state.frame}`;
  byId('maps').replaceChildren(...maps.map((map) => element(
    'button', { value: map.id, onclick: () => viewer.set({ map, wantedMode: 'map' }) },
    element('b', {}, bulk.maps[map.id].label),
    element('span', { className: 'muted share' }, map.region ? `${shareText(map.share)} of the frame` : ''),
    element('span', { className: `fault ${map.region ? '' : 'muted'}` }, faultSentence(map, viewer.view.still)))));
}

/** @param {Viewer} viewer */
function fillScale({ mode, map }) {
  const shown = mode === 'map' ? map : null;
  for (const button of byId('maps').children) setPressed(button, button.value === shown?.id);
  byId('scale').hidden = !shown;
  if (!shown) return;
  const kind = bulk.maps[shown.id];
  const number = (value) => `${+value.toPrecision(3)}`;
  byId('scale-colours').style.backgroundImage = heatGradient(kind);
  byId('scale-noticeable').style.left = `${(100 * kind.noticeable) / kind.full}%`;
  byId('scale-noticeable').textContent = `flagged from ${number(kind.noticeable)}`;
  byId('scale-full').textContent = number(kind.full);
  byId('scale-about').replaceChildren(element('b', {}, `${kind.label}${kind.unit ? ` (${kind.unit})` : ''}.`), ` ${kind.about}`);
}

/** @returns {?{score: string, costs: Object}} The costs are the chosen score's if it has any for the open frame, and otherwise the main score's. */
function costsOfOpenFrame() {
  const { chosen, frame } = state;
  const ofWorst = (score) => chosen.worst(score).find((moment) => moment.frame === frame)?.costs;
  if (ofWorst(state.score)) return { score: state.score, costs: ofWorst(state.score) };
  const costs = chosen.viewOf(frame)?.costs ?? ofWorst(summary.score);
  return costs ? { score: summary.score, costs } : null;
}

function fillCosts() {
  const found = costsOfOpenFrame();
  byId('costs-part').hidden = !found;
  if (!found) return;
  const { perfect, features } = found.costs;
  const total = features.reduce((sum, { points }) => sum + points, 0);
  const largest = Math.max(...features.map(({ points }) => Math.abs(points)), Number.MIN_VALUE);
  byId('costs-total').textContent =
    `${labelOf(found.score)} is ${valueText(perfect - total, found.score)} here. A perfect copy would get ${valueText(perfect, found.score)}.`;
  byId('costs').replaceChildren(...features.map(({ label: name, points }) => {
    const amount = Math.abs(points).toFixed(1);
    const sign = +amount === 0 ? '' : (points > 0 ? '−' : '+');
    return element('li', {}, element('span', {}, name), element('b', {}, `${sign}${amount}`),
                   element('span', { className: points > 0 ? 'bar' : 'bar gain', style: { width: `${(100 * Math.abs(points)) / largest}%` } }));
  }));
}
