// Quality against bitrate, and the distribution of scores.

const tailName = () => (lowerIsBetter(state.score) ? '95th percentile' : '5th percentile');

class Ladder extends Plot {
  constructor() {
    super('ladder');
    byId('ladder-card').hidden = renditions.filter((r) => r.facts.bitrate > 0).length < 2;
  }

  draw() {
    byId('ladder-hint').textContent = `${hasClipScore(state.score) ? 'The clip’s score' : 'Mean'}, with a line to the ${tailName()}`;
    this.points = shownRenditions()
      .map((rendition) => ({ rendition, at: Math.log10(rendition.facts.bitrate), ...rendition.overall(state.score) }))
      .filter(({ at, value, tail }) => [at, value, tail].every(Number.isFinite))
      .sort((a, b) => a.at - b.at);
    const { points, ink } = this;
    const [low, high] = points.length > 0 ? [points[0].at, points.at(-1).at] : [6, 7];
    const margin = Math.max((high - low) * 0.08, 0.02);
    const scores = points.flatMap(({ value, tail }) => [value, tail]);
    this.begin(bitrateAxis(low - margin, high + margin), paddedAxis(Math.min(...scores), Math.max(...scores)));
    const codecOf = ({ rendition }) => rendition.facts.codec;
    for (const codec of new Set(points.map(codecOf))) {
      const line = points.filter((point) => codecOf(point) === codec).map(({ at, value }) => [this.x(at), this.y(value)]);
      this.stroke(ink, line, themeColour('--muted'), 1.25);
    }
    for (const { rendition, at, value, tail } of points) {
      const [x, foot] = [this.x(at), this.y(tail)];
      this.stroke(ink, [[x, this.y(value)], [x, foot], [x - 4, foot], [x + 4, foot]], rendition.colour, 1.5);
      this.dot(ink, x, this.y(value), rendition.colour, 5.5);
    }
  }

  hover(event, x, y) {
    if (this.points.length === 0) return;
    const distance = ({ at, value }) => Math.hypot(this.x(at) - x, this.y(value) - y);
    const { rendition, at, value, tail } = this.points.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    this.dot(this.marks, this.x(at), this.y(value), rendition.colour, 7.5);
    showTooltip(event, `${rendition.name} · ${bitrateText(rendition.facts.bitrate)}`, [
      { colour: rendition.colour, label: hasClipScore(state.score) ? 'Clip' : 'Mean', value: scoreText(value) },
      { label: tailName(), value: scoreText(tail) },
    ]);
  }
}

class Distribution extends Plot {
  constructor() {
    super('distribution');
    byId('cumulative').onchange = () => this.draw();
  }

  // The percentage of all frames in each bin, or below its upper edge.
  shares(rendition) {
    const { sorted, values } = rendition.series(state.score);
    const below = this.edges.map((edge) => (100 * lowerBound(sorted, edge)) / values.length);
    return below.slice(1).map((share, bin) => (byId('cumulative').checked ? share : share - below[bin]));
  }

  draw() {
    const shown = shownRenditions();
    const sorted = shown.map((rendition) => rendition.series(state.score).sorted);
    const { low, high } = paddedAxis(Math.min(...sorted.map((s) => s[0])), Math.max(...sorted.map((s) => s.at(-1))));
    const step = roundStep((high - low) / 80);
    this.edges = multiples(step, low - step, high + step);
    this.lines = shown.map((rendition) => [rendition, this.shares(rendition)]);
    const most = Math.max(...this.lines.flatMap(([, shares]) => shares), 1);
    this.begin(numberAxis(this.edges[0], this.edges.at(-1)), numberAxis(0, most * 1.04, '%'));

    for (const [{ colour }, shares] of this.lines) {
      const steps = shares.flatMap((share, bin) => [bin, bin + 1].map((i) => [this.x(this.edges[i]), this.y(share)]));
      const [first, last] = [shares.findIndex((share) => share > 0), shares.findLastIndex((share) => share > 0) + 1];
      const foot = (i) => [this.x(this.edges[i]), this.y(0)];
      const outline = [foot(first), ...steps.slice(2 * first, 2 * last)];
      if (!byId('cumulative').checked) {
        outline.push(foot(last));
        this.shade(this.ink, outline, colour, 0.2);
      }
      this.stroke(this.ink, outline, colour, 1.5);
    }
  }

  hover(event, x) {
    if (this.lines.length === 0) return;
    const bin = clamp(lowerBound(this.edges, this.valueAt(x)) - 1, 0, this.edges.length - 2);
    const [low, high] = this.edges.slice(bin, bin + 2);
    this.markColumn(this.x((low + high) / 2));
    const title = byId('cumulative').checked ? `below ${scoreText(high)}` : `from ${scoreText(low)} to ${scoreText(high)}`;
    showTooltip(event, `Frames ${title}`, this.lines.map(([{ colour, name }, shares]) => (
      { colour, label: name, value: `${shares[bin].toFixed(1)}%` })));
  }
}
