// The worst moments of one rendition, the reference beside it.

class WorstFrames {
  constructor(timeline) {
    const choice = byId('worst-rendition');
    byId('worst-card').hidden = renditions.every((r) => r.facts.worst.length === 0);
    byId('worst-title').textContent = summary.better[summary.score] ? 'Worst frames' : `Lowest ${summary.score}`;
    choice.append(...renditions.map((rendition) => element('option', {}, rendition.name)));
    choice.hidden = renditions.length < 2;
    choice.onchange = () => this.showRendition(renditions[choice.selectedIndex]);
    byId('locate').onclick = () => timeline.showAround(this.position);

    const sign = lowerIsBetter(summary.score) ? -1 : 1;
    const worst = renditions.map(({ facts }) => (facts.worst.length > 0 ? sign * facts.worst[0].score : Infinity));
    choice.selectedIndex = worst.indexOf(Math.min(...worst));
    choice.onchange();
  }

  showRendition(rendition) {
    const buttons = rendition.facts.worst.map((moment, rank) =>
      element('button', { onclick: () => this.showMoment(rendition, rank) },
              element('b', {}, scoreText(moment.score)), ` at ${positionText(rendition.positionOf(moment))}`));
    byId('moments').replaceChildren(...buttons);
    byId('stills').replaceChildren();
    byId('locate').hidden = buttons.length === 0;
    buttons[0]?.click();
  }

  showMoment(rendition, rank) {
    const moment = rendition.facts.worst[rank];
    this.position = rendition.positionOf(moment);
    [...byId('moments').children].forEach((button, i) => button.setAttribute('aria-pressed', i === rank));
    const stills = rendition.stills.find(({ frame }) => frame === moment.frame);
    if (!stills) {
      byId('stills').replaceChildren(element('p', { className: 'muted' }, 'This report has no pictures of the frames.'));
      return;
    }

    const { width, height } = rendition.facts.scored_format;
    const [x, y, detailWidth, detailHeight] = stills.window;
    const percent = (part, whole) => `${(100 * part) / whole}%`;
    const marker = () => element('span', {
      className: 'marker',
      style: {
        left: percent(x, width),
        top: percent(y, height),
        width: percent(detailWidth, width),
        height: percent(detailHeight, height),
      },
    });
    const figure = (caption, image, ...over) =>
      element('figure', {}, element('figcaption', {}, caption),
              element('div', { className: 'frame' }, element('img', { alt: caption, ...image }), ...over));
    const names = ['Reference', rendition.name];
    const detail = `${detailWidth}×${detailHeight} pixels where they differ most`;
    byId('stills').replaceChildren(
      ...stills.overviews.map((src, i) => figure(`${names[i]} · frame ${countText(moment.frame)}`, { src }, marker())),
      ...stills.details.map((src, i) => figure(`${names[i]} · the ${detail}`, { src, className: 'detail' })));
  }
}
