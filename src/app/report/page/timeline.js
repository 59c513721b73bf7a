// Draws scores over time. Where frames outnumber pixels, each column shows their mean and their whole span, so
// that drawing stays quick and no dip is lost.

// Among many lines, the chosen rendition's stands out. The band's entry is its opacity.
const LINE_LOOKS = {
  plain: { width: 1.75, opacity: 1, band: 0.25 },
  stressed: { width: 2.25, opacity: 1, band: 0.25 },
  quiet: { width: 1.25, opacity: 0.7, band: 0.1 },
};

/** @type {(columns: {min: number, max: number}[]) => boolean} */
const hasBand = (columns) => columns.some(({ min, max }) => min < max);

class Timeline extends Plot {
  constructor() {
    super('timeline');
    this.view = new TimelineView(() => this.draw());
    this.controls = new TimelineControls(this);
    this.node.classList.toggle('tall', renditions.length > 2 * FEW_LINES);
    this.stripHeight = renditions.some(hasStrip) ? STRIP_HEIGHT : 0;
    this.node.style.height = `calc(var(--plot-height) + ${this.stripHeight}px)`;
    watch(['score', 'visible', 'chosen', 'frame'], () => this.draw());
    watch(['span'], () => this.showSpan());
    offerExports(this);
  }

  showSpan() {
    const [first, end] = state.span;
    this.view.showAround(state.chosen.positionOf(first), state.chosen.positionOf(Math.max(end - 1, first)));
    goTo(byId('timeline-card'), this.node);
  }

  /** @type {(rendition: Rendition) => {at: number, min: number, max: number, mean: number}[]} */
  columnsOf(rendition) {
    const values = rendition.series(state.score);
    return this.view.runs(rendition, this.node.clientWidth)
      .map(({ first, end, at }) => ({ at, ...pooled(values, first, end) }))
      .filter(({ mean }) => mean !== undefined);
  }

  /** @type {(rendition: Rendition, columns: Object[], crowded: boolean) => SVGElement} */
  lineShape(rendition, columns, crowded) {
    const LEAST_DOT_SPACING = 16;
    const { colour } = rendition;
    const edge = (name) => columns.map((column) => [this.x(column.at), this.y(column[name])]);
    const look = LINE_LOOKS[crowded ? (rendition === state.chosen ? 'stressed' : 'quiet') : 'plain'];
    const layer = layerOf(rendition);
    if (hasBand(columns)) {
      layer.append(area([...edge('max'), ...edge('min').reverse()], colour, look.band));
    }
    layer.append(line(edge('mean'), colour, look.width, { class: 'scores', opacity: look.opacity }));
    if (columns.length * LEAST_DOT_SPACING < this.node.clientWidth) layer.append(...edge('mean').map((at) => dot(at, colour, 3)));
    return layer;
  }

  /** @type {(shown: Rendition[]) => {rendition: Rendition, frame: number, centre: Point}[]} Returns the worst frames in view. */
  ringsOf(shown) {
    return shown.filter((rendition) => shown.length <= FEW_LINES || rendition === state.chosen).flatMap((rendition) =>
      rendition.worst(state.score)
        .filter(({ scored_frame: scored, score }) => Number.isFinite(score) && this.view.contains(rendition.positionOf(scored)))
        .map(({ frame, scored_frame: scored, score }) => ({ rendition, frame, centre: [this.x(rendition.positionOf(scored)), this.y(score)] })));
  }

  draw() {
    const shown = shownRenditions();
    const lines = shown.map((rendition) => ({ rendition, columns: this.columnsOf(rendition) })).filter(({ columns }) => columns.length > 0);
    const extremes = lines.flatMap(({ columns }) => columns.flatMap(({ min, max }) => [min, max]));
    const numbered = renditions.length > 1;
    this.begin(positionAxis(...this.view.edges), paddedAxis([...extremes, ...shownLimits().map(({ limit }) => limit)]), {
      top: findings.length > 0 ? FINDINGS_LANE_HEIGHT : 0,
      right: numbered ? 2 * BADGE_RADIUS + LABEL_GAP : 0,
      bottom: this.stripHeight,
    });
    this.points = lines.flatMap(({ columns }) => columns.map(({ at, mean }) => [this.x(at), this.y(mean)]));
    this.findingMarks = findingMarks(this);
    this.rings = this.ringsOf(shown);

    const cuts = cutShapes(this);
    this.ink.append(...findingShapes(this, this.findingMarks), ...cuts);
    if (state.frame !== null) this.ink.append(this.column(this.x(state.chosen.positionOf(state.frame)), THEME.text, { opacity: 0.45 }));
    this.ink.append(...lines.map(({ rendition, columns }) => this.lineShape(rendition, columns, shown.length > FEW_LINES)));
    if (hasStrip(state.chosen)) this.ink.append(stripShape(this));
    this.drawing.append(...this.rings.map(({ rendition, centre }) => layerOf(rendition, ring(centre, rendition.colour))), ...limitShapes(this));
    if (numbered) this.drawing.append(...endBadges(this, lines.map(({ rendition, columns }) => ({ rendition, y: this.y(columns.at(-1).mean) }))));

    byId('timeline-hint').textContent = [
      `Rings mark the ${hasDirection(state.score) ? 'worst' : 'lowest'} frames.`,
      cuts.length > 0 && 'Dotted lines mark the cuts.',
      lines.some(({ columns }) => hasBand(columns)) && 'A band spans the frames that share a pixel.',
    ].filter(Boolean).join(' ');
    byId('view').textContent = this.view.edges.map(positionText).join(' to ');
    for (const id of ['zoom-out', 'zoom-reset']) setEnabled(byId(id), this.view.edges !== this.view.whole);
  }

  /** @type {(x: number) => Finding[]} The most local finding comes last. */
  findingsAt(x) {
    const REACH = 3;
    return this.findingMarks.filter(({ left, right }) => x >= left - REACH && x <= right + REACH).map(({ finding }) => finding);
  }

  /** @type {(x: number) => {rendition: Rendition, frame: number, at: number, value: number}[]} Renditions may differ in length and rate, so each has its own nearest frame. */
  framesAt(x) {
    return shownRenditions().map((rendition) => {
      const index = rendition.nearestIndex(this.valueAt(x));
      return { rendition, frame: rendition.frameAt(index), at: rendition.positions[index], value: rendition.series(state.score)[index] };
    });
  }

  /** @type {(event: PointerEvent, x: number, y: number) => void} */
  hover(event, x, y) {
    if (this.controls.drag) this.controls.moveDrag(x);
    else if (y < this.box.top) this.describeFindings(event, x);
    else this.describeFrames(event, x, y);
  }

  /** @type {(event: PointerEvent, x: number) => void} */
  describeFindings(event, x) {
    const MOST_FINDINGS = 4;
    const found = this.findingsAt(x);
    const rows = found.slice(-MOST_FINDINGS).map((finding) => ({ name: `${finding.sentence} ${ownersText(finding)}` }));
    if (found.length > 0) showTooltip(event, found.length > 1 ? counted(found.length, 'finding') : found[0].title, rows);
  }

  /** @type {(event: PointerEvent, x: number, y: number) => void} */
  describeFrames(event, x, y) {
    const hits = this.framesAt(x);
    if (hits.length === 0) return;
    const nearest = leastBy(hits, ({ at }) => Math.abs(this.x(at) - x));
    const finite = hits.filter(({ value }) => Number.isFinite(value));
    const pointed = leastBy(finite, ({ value }) => Math.abs(this.y(value) - y));
    this.marks.append(this.column(this.x(nearest.at)),
                      ...finite.map(({ rendition, at, value }) => dot([this.x(at), this.y(value)], rendition.colour)));
    const { chosen } = state;
    const inStrip = y > this.box.bottom && hasStrip(chosen);
    showTooltip(event, frameText(nearest.rendition, nearest.frame), inStrip
      ? [{ key: badgeOf(chosen), name: chosen.name, value: codingText(chosen, chosen.nearestIndex(nearest.at)) }]
      : hits.map((hit) => ({
        key: badgeOf(hit.rendition),
        name: hit.frame === nearest.frame ? hit.rendition.name : `${hit.rendition.name}, frame ${countText(hit.frame)}`,
        value: valueText(hit.value),
        nearest: hits.length > 1 && hit === pointed,
      })));
  }

  /** @returns {string} */
  title() {
    return `${labelOf(state.score)} over time`;
  }

  /** @returns {Iterable<Array>} Every scored frame that is in view. */
  *rows() {
    yield ['rendition', 'frame', 'time', state.score, 'type', 'bytes'];
    for (const rendition of shownRenditions()) {
      const { name, positions, types, bytes } = rendition;
      const values = rendition.series(state.score);
      for (let i = lowerBound(positions, this.view.edges[0]); positions[i] <= this.view.edges[1]; ++i) {
        yield [name, rendition.frameAt(i), timed ? +positions[i].toFixed(6) : null, singlePrecision(values[i]), types?.[i], bytes?.[i]];
      }
    }
  }
}
