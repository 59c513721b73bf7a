// Fills the table of the chosen rendition's scenes, a page at a time.

const SCENES_PER_PAGE = 10;

/**
 * @param {Rendition} rendition
 * @returns {Object[]} Its scenes of the summary, each with its `number`, its `bitrate`, and the chosen score's `mean`, `min` and `max`.
 */
function scenesOf(rendition) {
  const values = rendition.series(state.score) ?? [];
  return rendition.facts.scenes.map((scene, index) => {
    const [first, end] = [scene.first_frame, scene.first_frame + scene.frames].map((frame) => Math.ceil(frame / summary.subsample));
    const seconds = scene.start === null || scene.end === null ? 0 : scene.end - scene.start;
    const bytes = rendition.bytes?.subarray(first, end).reduce((sum, size) => sum + size, 0);
    const bitrate = bytes && seconds > 0 ? (bytes * BITS_PER_BYTE) / seconds : null;
    return { ...scene, number: index + 1, bitrate, ...pooled(values, first, end) };
  });
}

class SceneTable {
  constructor() {
    this.order = byId('scene-order');
    this.order.onchange = () => this.sort();
    byId('scenes-card').hidden = renditions.every(({ facts }) => facts.scenes.length === 0);
    byId('scenes-previous').onclick = () => this.showPage(this.page - 1);
    byId('scenes-next').onclick = () => this.showPage(this.page + 1);
    byId('scenes-csv').onclick = () => saveCsv('scenes', this.rows());
    watch(['score', 'chosen'], () => this.sort());
    this.sort();
  }

  sort() {
    const { score, chosen } = state;
    const { worst } = statisticsFor(score);
    const key = {
      mean: (scene) => merit(score, scene.mean),
      frame: (scene) => merit(score, scene[worst]),
      bitrate: (scene) => -scene.bitrate,
      time: (scene) => scene.number,
    }[this.order.value];
    this.scenes = scenesOf(chosen).sort((a, b) => key(a) - key(b));
    this.axis = paddedAxis(this.scenes.flatMap(({ min, max }) => [min, max]));
    this.order.hidden = this.scenes.length < 2;
    byId('scenes-subject').textContent = [renditions.length > 1 && chosen.name, labelOf(score)].filter(Boolean).join(' · ');
    this.showPage(0);
  }

  /** @type {(scene: Object) => HTMLElement|string} Draws a bar from the scene's lowest score to its highest, with a dot at the mean. */
  rangeBar({ min, max, mean }) {
    if (mean === undefined) return '';
    const { low, high } = this.axis;
    const percent = (value) => (100 * (value - low)) / (high - low);
    return element('span', { className: 'range', style: { color: state.chosen.colour }, role: 'img', ariaLabel: `${valueText(min)} to ${valueText(max)}` },
                   element('span', { className: 'extent', style: { left: `${percent(min)}%`, right: `${100 - percent(max)}%` } }),
                   element('span', { className: 'mean', style: { left: `${percent(mean)}%` } }));
  }

  /** @param {Object} scene The timeline zooms to it, and its worst frame opens. */
  open({ first_frame: first, frames, ...scene }) {
    const { chosen, score } = state;
    const index = chosen.series(score)?.indexOf(scene[statisticsFor(score).worst], Math.ceil(first / summary.subsample)) ?? -1;
    update({ span: [first, first + frames], frame: index < 0 ? first : chosen.frameAt(index) });
  }

  /** @param {number} page */
  showPage(page) {
    const { scenes } = this;
    const pages = Math.max(Math.ceil(scenes.length / SCENES_PER_PAGE), 1);
    this.page = clamp(page, 0, pages - 1);
    const first = this.page * SCENES_PER_PAGE;
    const listed = scenes.slice(first, first + SCENES_PER_PAGE);
    const { worst } = statisticsFor(state.score);
    const link = (scene) => element('button', { className: 'link', onclick: () => this.open(scene) }, `Scene ${countText(scene.number)}`);
    fillTable(byId('scenes'), [
      { title: 'Scene', cell: link },
      { title: 'Start', cell: (scene) => positionText(state.chosen.positionOf(scene.first_frame)) },
      { title: 'Frames', cell: (scene) => rangeText(scene.first_frame, scene.frames), className: 'minor' },
      { title: 'Bitrate', cell: (scene) => bitrateText(scene.bitrate), className: 'minor' },
      { title: 'Mean', cell: (scene) => element('b', {}, valueText(scene.mean)) },
      { title: capitalised(statisticText(worst)), cell: (scene) => valueText(scene[worst]) },
      { title: 'Range', cell: (scene) => this.rangeBar(scene), className: 'minor wide' },
    ], listed);
    byId('scenes-pager').hidden = pages === 1;
    byId('scenes-page').textContent = `${rangeText(first + 1, listed.length)} of ${countText(scenes.length)}`;
    setEnabled(byId('scenes-previous'), this.page > 0);
    setEnabled(byId('scenes-next'), this.page < pages - 1);
  }

  /** @returns {Array[]} The scenes of every shown rendition, in order of time. */
  rows() {
    return [
      ['rendition', 'scene', 'first_frame', 'frames', 'start', 'end', 'bitrate', 'score', 'mean', 'min', 'max'],
      ...shownRenditions().flatMap((rendition) => scenesOf(rendition).map((scene) => [
        rendition.name, scene.number, scene.first_frame, scene.frames, scene.start, scene.end, scene.bitrate && Math.round(scene.bitrate),
        state.score, ...[scene.mean, scene.min, scene.max].map((value) => singlePrecision(value ?? NaN)),
      ])),
    ];
  }
}
