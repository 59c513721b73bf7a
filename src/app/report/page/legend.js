// Tells renditions apart by a colour and a number, and by fading the others while one is pointed at.

/** @type {(rendition: Rendition) => HTMLElement} The style sheet writes the number, which keeps it out of copied names. */
const badgeOf = ({ number, colour }) =>
  element('span', { className: 'badge', style: { background: colour }, attributes: { 'data-number': number, 'aria-hidden': true } });

// The highlight is kept outside the state, since changing it must not redraw the charts.
let highlighted = null;

/** @type {(layer: SVGElement) => SVGElement} */
function withHighlight(layer) {
  const isOwn = +layer.dataset.rendition === highlighted?.number;
  layer.classList.toggle('faded', state.visible.has(highlighted) && !isOwn);
  layer.classList.toggle('highlighted', isOwn);
  return layer;
}

/** @type {(rendition: Rendition, ...shapes: SVGElement[]) => SVGElement} Groups what a chart draws for one rendition. */
const layerOf = (rendition, ...shapes) => withHighlight(shape('g', { 'data-rendition': rendition.number }, ...shapes));

/** @param {?Rendition} rendition Null removes the highlight. */
function highlight(rendition) {
  highlighted = rendition;
  document.querySelectorAll('.drawing [data-rendition]').forEach(withHighlight);
}

/** @type {(node: HTMLElement, rendition: Rendition) => HTMLElement} */
function highlighting(node, rendition) {
  node.addEventListener('pointerenter', () => highlight(rendition));
  // A click also gives the focus, and the others would then stay faded after the pointer has left.
  node.addEventListener('focusin', ({ target }) => target.matches(':focus-visible') && highlight(rendition));
  for (const type of ['pointerleave', 'focusout']) node.addEventListener(type, () => highlight(null));
  return node;
}

function startLegend() {
  const isAlone = (rendition) => state.visible.size === 1 && state.visible.has(rendition);
  const showAll = () => update({ visible: new Set(renditions) });
  const buttons = renditions.map((rendition) => highlighting(element('button', {
    title: 'Show only this rendition',
    onclick: () => (isAlone(rendition) ? showAll() : choose(rendition, { visible: new Set([rendition]) })),
  }, badgeOf(rendition), rendition.name), rendition));
  const all = element('button', { id: 'show-all', className: 'link', onclick: showAll }, 'Show all');
  const refresh = () => {
    renditions.forEach((rendition, i) => {
      setPressed(buttons[i], isAlone(rendition));
      buttons[i].classList.toggle('off', !state.visible.has(rendition));
    });
    setEnabled(all, state.visible.size < renditions.length);
  };
  byId('legend').append(...buttons, all);
  byId('legend').hidden = renditions.length < 2;
  watch(['visible'], refresh);
  refresh();
}
