// Tracks the part of the clip that the timeline shows, and groups its frames into columns of pixels.

/** @type {(low: number, high: number) => Axis} */
function positionAxis(low, high) {
  const HOUR = 3600;
  const CLOCK_STEPS = [10, 15, 30, 60, 120, 300, 600, 900, 1800, HOUR];
  const ticks = (count) => {
    const least = (high - low) / count;
    if (!timed) return multiples(roundStep(Math.max(least, 1)), low, high).map((at) => [at, countText(at)]);
    const step = least < CLOCK_STEPS[0] ? roundStep(least) : CLOCK_STEPS.find((each) => each >= least) ?? HOUR * Math.ceil(least / HOUR);
    const decimals = clamp(-Math.floor(Math.log10(step)), 0, 3);
    return multiples(step, low, high).map((at) => [at, clockText(at, decimals)]);
  };
  return { low, high, ticks };
}

class TimelineView {
  /** @param {() => void} onChange */
  constructor(onChange) {
    const first = Math.min(...renditions.map(({ positions }) => positions[0]));
    const last = Math.max(...renditions.map(({ positions }) => positions.at(-1)));
    this.onChange = onChange;
    this.whole = [first, last > first ? last : first + 1];
    this.edges = this.whole;
    this.frameSpan = (this.whole[1] - first) / Math.max(...renditions.map(({ positions }) => positions.length - 1), 1);
  }

  /** @type {(low: number, high: number) => void} The view stays within the clip, and at least a few frames wide. */
  show(low, high) {
    const FEWEST_FRAMES = 4;
    const [first, last] = this.whole;
    const span = Math.min(Math.max(high - low, FEWEST_FRAMES * this.frameSpan), last - first);
    const start = clamp((low + high - span) / 2, first, last - span);
    this.edges = span < last - first ? [start, start + span] : this.whole;
    this.onChange();
  }

  showAll() {
    this.show(...this.whole);
  }

  /** @type {(low: number, high: number) => void} Adds enough on both sides to show how that part differs from the rest. */
  showAround(low, high) {
    const [CONTEXT_FRAMES, MOST_OF_CLIP, LEAST_OF_PART] = [60, 1 / 8, 1 / 10];
    const context = Math.min(CONTEXT_FRAMES * this.frameSpan, (this.whole[1] - this.whole[0]) * MOST_OF_CLIP);
    const reach = Math.max(context, (high - low) * LEAST_OF_PART);
    this.show(low - reach, high + reach);
  }

  /** @type {(factor: number, centre?: number) => void} A factor below 1 zooms in. */
  zoom(factor, centre = (this.edges[0] + this.edges[1]) / 2) {
    this.show(...this.edges.map((edge) => centre + (edge - centre) * factor));
  }

  /** @type {(share: number, edges?: number[]) => void} Moves the view by that share of its width. */
  pan(share, edges = this.edges) {
    this.show(...edges.map((edge) => edge + share * (edges[1] - edges[0])));
  }

  /** @type {(position: number) => boolean} */
  contains(position) {
    return position >= this.edges[0] && position <= this.edges[1];
  }

  /**
   * The frames in view, and one beyond each edge, in runs of two pixels' width. The runs' borders do not
   * depend on where the view starts, so that nothing shimmers while it pans.
   * @param {Rendition} rendition
   * @param {number} pixels The width of the chart.
   * @returns {{first: number, end: number, at: number}[]} The indices of each run, and the position of its middle.
   */
  runs({ positions }, pixels) {
    const [low, high] = this.edges;
    const width = (2 * (high - low)) / Math.max(pixels, 1);
    const last = Math.min(lowerBound(positions, high), positions.length - 1);
    const runs = [];
    for (let first = Math.max(lowerBound(positions, low) - 1, 0); first <= last; ) {
      const border = (Math.floor(positions[first] / width) + 1) * width;
      const end = clamp(lowerBound(positions, border), first + 1, last + 1);
      runs.push({ first, end, at: (positions[first] + positions[end - 1]) / 2 });
      first = end;
    }
    return runs;
  }
}

/** @type {(values: Float32Array, first: number, end: number) => ?{min: number, max: number, mean: number}} Returns null if no value is finite. */
function pooled(values, first, end) {
  let min = Infinity;
  let max = -Infinity;
  let sum = 0;
  let count = 0;
  for (let i = first; i < end; ++i) {
    const value = values[i];
    if (!Number.isFinite(value)) continue;
    if (value < min) min = value;
    if (value > max) max = value;
    sum += value;
    ++count;
  }
  return count > 0 ? { min, max, mean: sum / count } : null;
}
