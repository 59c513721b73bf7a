// The run's data, and how its times become text.

function decode(base64, ArrayType) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return new ArrayType(bytes.buffer);
}

// The first index whose value is not below `value`.
function lowerBound(sorted, value) {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

const summary = JSON.parse(byId('summary').textContent);
const bulk = JSON.parse(byId('bulk').textContent);

// Frame numbers stand in for times unless every rendition has them.
const timed = bulk.renditions.every((rendition) => rendition.times !== null);

const lowerIsBetter = (score) => summary.better[score] === 'lower';
const hasClipScore = (score) => summary.renditions.some(({ scores }) => scores[score]?.clip !== undefined);

class Rendition {
  constructor(facts, index) {
    const { times, series, stills } = bulk.renditions[index];
    this.facts = facts;
    this.name = facts.name;
    this.colour = colourAt(index);
    this.visible = true;
    this.stills = stills;
    this.encoded = new Map(series);
    this.decoded = new Map();
    this.positions = timed
      ? decode(times, Float64Array)
      : new Float64Array(facts.scored_frames).map((_, i) => this.frameAt(i));
  }

  frameAt(index) {
    return index * summary.subsample;
  }

  positionOf(moment) {
    return this.positions[Math.floor(moment.frame / summary.subsample)];
  }

  // Null if the rendition lacks that score.
  series(score) {
    if (!this.encoded.has(score)) return null;
    if (!this.decoded.has(score)) {
      const values = decode(this.encoded.get(score), Float32Array);
      this.decoded.set(score, { values, sorted: values.filter(Number.isFinite).sort() });
    }
    return this.decoded.get(score);
  }

  statistics(score) {
    return Object.hasOwn(this.facts.scores, score) ? this.facts.scores[score] : {};
  }

  // The score of the whole clip, and the percentile that is 5% from the bad end.
  overall(score) {
    const { clip, mean, p5, p95 } = this.statistics(score);
    return { value: clip ?? mean, tail: lowerIsBetter(score) ? p95 : p5 };
  }

  nearestIndex(position) {
    const after = Math.min(lowerBound(this.positions, position), this.positions.length - 1);
    const before = Math.max(after - 1, 0);
    return position - this.positions[before] < this.positions[after] - position ? before : after;
  }
}

const renditions = summary.renditions.map((facts, index) => new Rendition(facts, index));
const state = { score: summary.score };
const shownRenditions = () => renditions.filter((r) => r.visible && r.series(state.score)?.sorted.length > 0);

function clockText(seconds, decimals = 3) {
  const text = new Date(Math.round(seconds * 1000)).toISOString().slice(14, decimals > 0 ? 20 + decimals : 19);
  const hours = Math.floor(Math.round(seconds * 1000) / 3.6e6);
  return hours > 0 ? `${hours}:${text}` : text.replace(/^0/, '');
}

const countText = (count) => Math.round(count).toLocaleString('en');
const positionText = (position) => (timed ? clockText(position) : `frame ${countText(position)}`);
