// Draws quality against bitrate.

class Ladder extends Plot {
  constructor() {
    super('ladder');
    byId('ladder-card').hidden = renditions.filter(({ facts }) => facts.bitrate > 0).length < 2;
    watch(['score', 'visible'], () => this.draw());
    offerExports(this);
  }

  /** @returns {Object[][]} A curve for each codec and size where sizes have several rates, or else one for each codec. */
  curves() {
    return groupsOf(this.points, ({ rendition }) => rendition.facts.codec).flatMap((ofCodec) => {
      const bySize = groupsOf(ofCodec, ({ rendition }) => sizeText(rendition.facts));
      return bySize.every((curve) => curve.length > 1) ? bySize : [ofCodec];
    });
  }

  draw() {
    const FOOT = 4;
    const { overall, tail } = statisticsFor(state.score);
    byId('ladder-hint').textContent = `${capitalised(statisticText(overall))}, with a line to the ${statisticText(tail)}.`;
    this.points = shownRenditions()
      .map((rendition) => ({
        rendition,
        at: Math.log10(rendition.facts.bitrate),
        value: rendition.statistic(state.score, overall),
        tail: rendition.statistic(state.score, tail),
      }))
      .filter((point) => [point.at, point.value, point.tail].every(Number.isFinite))
      .sort((a, b) => a.at - b.at);
    this.begin(bitrateAxis(this.points.map(({ at }) => at)), paddedAxis(this.points.flatMap((point) => [point.value, point.tail])));
    this.ink.append(...this.curves().map((curve) => line(curve.map((point) => this.place(point)), THEME.faint, 1.5)));
    for (const point of this.points) {
      const [[x, y], foot] = [this.place(point), this.y(point.tail)];
      this.ink.append(layerOf(point.rendition, line([[x, y], [x, foot], [x - FOOT, foot], [x + FOOT, foot]], point.rendition.colour, 1.25)));
    }
    this.ink.append(...this.points.map((point) => layerOf(point.rendition, badge(this.place(point), point.rendition))));
  }

  /** @type {(point: {at: number, value: number}) => Point} */
  place({ at, value }) {
    return [this.x(at), this.y(value)];
  }

  /** @type {(event: PointerEvent, x: number, y: number) => void} */
  hover(event, x, y) {
    const point = leastBy(this.points, ({ at, value }) => Math.hypot(this.x(at) - x, this.y(value) - y));
    if (!point) return;
    const { rendition } = point;
    const { overall, tail } = statisticsFor(state.score);
    this.marks.append(ring(this.place(point), rendition.colour, BADGE_RADIUS + 3), badge(this.place(point), rendition));
    showTooltip(event, `${rendition.name} · ${bitrateText(rendition.facts.bitrate)}`, [
      { name: capitalised(statisticText(overall)), value: valueText(point.value) },
      { name: statisticText(tail), value: valueText(point.tail) },
    ]);
  }

  /** @returns {string} */
  title() {
    return `${labelOf(state.score)} against bitrate`;
  }

  /** @returns {Array[]} */
  rows() {
    const { overall, tail } = statisticsFor(state.score);
    return [
      ['rendition', 'codec', 'width', 'height', 'bitrate', 'score', overall, tail],
      ...this.points.map(({ rendition: { facts }, ...point }) =>
        [facts.name, facts.codec, facts.width, facts.height, facts.bitrate, state.score, point.value, point.tail]),
    ];
  }
}
