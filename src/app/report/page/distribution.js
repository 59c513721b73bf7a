// Draws the distribution of scores, as a histogram for each rendition or as cumulative curves in one chart.

class Distribution extends Plot {
  constructor() {
    const [ROW_HEIGHT, LEAST_HEIGHT] = [24, renditions.length > 1 ? 240 : 150];
    super('distribution');
    // The ladder's chart stands beside this one, and gets the same height.
    byId('overviews').style.setProperty('--plot-height', `${Math.max(renditions.length * ROW_HEIGHT + X_LABELS_HEIGHT, LEAST_HEIGHT)}px`);
    this.cumulative = byId('cumulative');
    this.cumulative.onchange = () => this.draw();
    watch(['score', 'visible'], () => this.draw());
    offerExports(this);
  }

  /** @type {(values: Float32Array) => number[]} Returns the percentage of all frames in each bin, or below its upper edge. */
  shares(values) {
    const [low, step] = [this.edges[0], this.edges[1] - this.edges[0]];
    const counts = new Uint32Array(this.edges.length - 1);
    for (let i = 0; i < values.length; ++i) {
      if (Number.isFinite(values[i])) ++counts[clamp(Math.floor((values[i] - low) / step), 0, counts.length - 1)];
    }
    let below = 0;
    return Array.from(counts, (count) => (100 * (this.cumulative.checked ? (below += count) : count)) / values.length);
  }

  draw() {
    const MOST_BINS = this.cumulative.checked ? 400 : 120;
    const shown = shownRenditions();
    const ranges = shown.map((rendition) => rendition.series(state.score)).map((values) => pooled(values, 0, values.length));
    const extremes = ranges.filter(Boolean).flatMap(({ min, max }) => [min, max]);
    const axis = paddedAxis(extremes);
    const step = roundStep((axis.high - axis.low) / MOST_BINS);
    // The last bin includes its upper edge, or perfect frames would seem to lie beyond the best possible score.
    const [first, last] = extremes.length > 0 ? [Math.floor(Math.min(...extremes) / step), Math.ceil(Math.max(...extremes) / step)] : [0, 1];
    this.edges = Array.from({ length: Math.max(last - first, 1) + 1 }, (_, i) => (first + i) * step);
    this.series = shown.map((rendition) => ({ rendition, shares: this.shares(rendition.series(state.score)) }));
    byId('distribution-hint').textContent = this.cumulative.checked
      ? 'The share of frames below each score.'
      : 'How often each score occurs. A tick marks the median.';
    if (this.cumulative.checked) this.drawCurves(axis);
    else this.drawRows(axis);
  }

  /** @param {Axis} axis */
  drawCurves(axis) {
    this.begin(axis, numberAxis(0, 100, '%'));
    for (const { rendition, shares } of this.series) {
      const points = [0, ...shares].map((share, i) => [this.x(this.edges[i]), this.y(share)]);
      this.ink.append(layerOf(rendition, line(points, rendition.colour, 1.5)));
    }
    // Each number stands at another height, so that curves which run close together can be told apart.
    this.series.forEach(({ rendition, shares }, row) => {
      const height = (100 * (this.series.length - row)) / (this.series.length + 1);
      const bin = shares.findIndex((share) => share >= height);
      if (bin < 0) return;
      const before = shares[bin - 1] ?? 0;
      const value = this.edges[bin] + ((this.edges[bin + 1] - this.edges[bin]) * (height - before)) / (shares[bin] - before);
      this.drawing.append(layerOf(rendition, badge([this.x(value), this.y(height)], rendition)));
    });
  }

  /** @param {Axis} axis Each row is scaled to its own peak, since its shape matters and not its height. */
  drawRows(axis) {
    const [NAMES_SHARE, FILLED_SHARE] = [0.28, 0.85];
    const indent = 2 * BADGE_RADIUS + LABEL_GAP;
    const names = this.series.map(({ rendition }) => shortened(rendition.name, this.node.clientWidth * NAMES_SHARE));
    const named = renditions.length > 1;
    const left = named ? indent + Math.max(...names.map(textWidth), 0) + LABEL_GAP : LABEL_GAP;
    this.begin(axis, { low: Math.max(this.series.length, 1), high: 0, ticks: () => [] }, { left });
    this.series.forEach(({ rendition, shares }, row) => {
      const [top, foot] = [this.y(row + 1 - FILLED_SHARE), this.y(row + 1)];
      const peak = Math.max(...shares);
      // A single bad frame among thousands must still show.
      const heightOf = (share) => (share > 0 ? Math.max(((foot - top) * share) / peak, 1.5) : 0);
      const steps = shares.flatMap((share, bin) => [bin, bin + 1].map((i) => [this.x(this.edges[i]), foot - heightOf(share)]));
      const base = [this.edges.at(-1), this.edges[0]].map((edge) => [this.x(edge), foot]);
      const median = rendition.statistic(state.score, 'median');
      const middle = (top + foot) / 2;
      this.drawing.append(layerOf(
        rendition, line([[this.box.left, foot], [this.box.right, foot]], THEME.line), area([...steps, ...base], rendition.colour, 0.8),
        ...(median === null ? [] : [line([[this.x(median), top], [this.x(median), foot]], THEME.text, 1.25)]),
        ...(named ? [badge([BADGE_RADIUS + 1, middle], rendition), label([indent, middle], names[row], 'start', { fill: THEME.text })] : [])));
    });
  }

  /** @type {(event: PointerEvent, x: number) => void} */
  hover(event, x) {
    if (this.series.length === 0) return;
    const bin = clamp(lowerBound(this.edges, this.valueAt(x)) - 1, 0, this.edges.length - 2);
    const [low, high] = this.edges.slice(bin, bin + 2);
    this.marks.append(this.column(this.x((low + high) / 2)));
    const title = this.cumulative.checked ? `below ${valueText(high)}` : `from ${valueText(low)} to ${valueText(high)}`;
    showTooltip(event, `Frames ${title}`, this.series.map(({ rendition, shares }) =>
      ({ key: badgeOf(rendition), name: rendition.name, value: `${shares[bin].toFixed(1)}%` })));
  }

  /** @returns {string} */
  title() {
    return `${this.cumulative.checked ? 'Cumulative distribution' : 'Distribution'} of ${labelOf(state.score)}`;
  }

  /** @returns {Array[]} */
  rows() {
    return [
      ['rendition', 'score', 'from', 'to', this.cumulative.checked ? 'cumulative_percent' : 'percent'],
      ...this.series.flatMap(({ rendition, shares }) => shares.map((share, bin) =>
        [rendition.name, state.score, ...[this.edges[bin], this.edges[bin + 1], share].map(singlePrecision)])),
    ];
  }
}
