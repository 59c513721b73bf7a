// Reads the run's data, which has two parts. The summary is as --summary writes it, without the scenes' scores, and the
// "bulk" holds the series and the pictures. Frames are numbered as in the log. Regions are [x, y, width, height] in pixels
// as scored. Images are data URLs.

/**
 * @typedef {Object} Bulk
 * @property {boolean} complete False if the features' series are left out, to keep the page small.
 * @property {{name: string, label: string, group: 'model'|'requested'|'feature'}[]} scores The menu, in its order.
 * @property {string[]} times The distinct lists of the scored frames' times, each a Float64Array in base64.
 * @property {BulkRendition[]} renditions In the summary's order.
 * @property {Object<string, MapKind>} maps The kinds of heat map, by their ids.
 * @property {Still[]} stills One for each picture of the reference, in order of time.
 * @property {?string} no_stills Why there are no pictures, if there are none.
 *
 * @typedef {Object} BulkRendition Its arrays and its letters have an entry for each scored frame.
 * @property {?number} times An index into the bulk's times.
 * @property {[string, string][]} series Each score's name, and its Float32Array in base64.
 * @property {?string} bytes The packets' sizes up to the next scored frame, as a Uint32Array in base64.
 * @property {?string} types Such as "IBBP". An unknown type is "?".
 * @property {[number, number][]} findings The first frame and the end of each finding of the summary. They are equal for a gap.
 * @property {Object<string, {frame: number, score: number, costs: ?Costs}[]>} worst For each score, with the worst first.
 *
 * @typedef {Object} Still
 * @property {number} width
 * @property {number} height
 * @property {boolean} requested Whether --show asked for it.
 * @property {boolean} tone_mapped
 * @property {Picture} reference It has the details of all the views.
 * @property {{rendition: number, frame: number, picture: Picture, costs: ?Costs, maps: HeatMap[]}[]} views
 *
 * @typedef {Object} Picture
 * @property {string} whole A JPEG of the frame, which may be reduced.
 * @property {{window: number[], image: string, lossless: boolean}[]} details Regions at full size, with the worst first.
 *
 * @typedef {Object} Costs
 * @property {number} perfect What the model gives the frame when every feature is at its best.
 * @property {{label: string, points: number}[]} features With the largest first. They add up to what the score lacks.
 *
 * @typedef {Object} MapKind
 * @property {string} label
 * @property {string} fault The start of a sentence, such as "Detail is lost".
 * @property {string} about
 * @property {string} unit
 * @property {number} noticeable The value from which a fault counts.
 * @property {number} full The value that white stands for in an image.
 * @property {string[]} scores These are the scores that the map explains best.
 *
 * @typedef {Object} HeatMap
 * @property {string} id This is the key of its MapKind.
 * @property {string} image It is grey and coarser than the frame, and covers all of it.
 * @property {number} peak
 * @property {number} share The share of the frame in which the fault is noticeable.
 * @property {?number[]} region The worst place, unless nothing is noticeable.
 */

const summary = JSON.parse(byId('summary').textContent);
/** @type {Bulk} */
const bulk = JSON.parse(byId('bulk').textContent);

/** @type {<T>(base64: string, ArrayType: new (buffer: ArrayBuffer) => T) => T} */
function decode(base64, ArrayType) {
  if (Uint8Array.fromBase64) return new ArrayType(Uint8Array.fromBase64(base64).buffer);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return new ArrayType(bytes.buffer);
}

/** @type {(sorted: ArrayLike<number>, value: number) => number} Returns the first index whose value is not below `value`. */
function lowerBound(sorted, value) {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @type {(object: Object, name: string) => *} Users name scores, so a name may be one that every object inherits. */
const own = (object, name) => (Object.hasOwn(object, name) ? object[name] : undefined);

// A position is a time in seconds, but frame numbers stand in for times unless every rendition has them.
const timed = bulk.renditions.every(({ times }) => times !== null);
const timeLists = timed ? bulk.times.map((times) => decode(times, Float64Array)) : [];

/** @type {(score: string) => string} */
const labelOf = (score) => bulk.scores.find(({ name }) => name === score)?.label ?? score;

/** @type {(score: string) => boolean} */
const lowerIsBetter = (score) => own(summary.better, score) === 'lower';

/** @type {(score: string) => boolean} A score such as motion only describes the video. */
const hasDirection = (score) => Boolean(own(summary.better, score));

/** @type {(score: string, value: ?number) => number} Returns a key that sorts the worst first, and unknown values last. */
function merit(score, value) {
  if (value === null || value === undefined || Number.isNaN(value)) return Number.MAX_VALUE;
  return clamp(lowerIsBetter(score) ? -value : value, -Number.MAX_VALUE, Number.MAX_VALUE);
}

/** @type {(score: string) => {overall: string, tail: string, far: string, worst: string}} Returns the names of the statistics that suit the score's direction. */
function statisticsFor(score) {
  const hasClipScore = summary.renditions.some(({ scores }) => own(scores, score)?.clip !== undefined);
  const badEnd = lowerIsBetter(score) ? { tail: 'p95', far: 'p99', worst: 'max' } : { tail: 'p5', far: 'p1', worst: 'min' };
  return { overall: hasClipScore ? 'clip' : 'mean', ...badEnd };
}

// With subsampling only some frames are scored. An index counts those, and a frame's number counts them all.
class Rendition {
  #encoded;
  #decoded = new Map();
  #worst;

  /** @type {(facts: Object, index: number) => Rendition} The facts are its part of the summary. */
  constructor(facts, index) {
    const { times, series, bytes, types, findings, worst } = bulk.renditions[index];
    this.facts = facts;
    this.name = facts.name;
    this.number = index + 1;
    this.colour = colourAt(index);
    this.positions = timed ? timeLists[times] : new Float64Array(facts.scored_frames).map((_, i) => this.frameAt(i));
    this.bytes = bytes === null ? null : decode(bytes, Uint32Array);
    this.types = types;
    this.missedLimits = facts.thresholds.filter(({ passed }) => !passed);
    this.findings = facts.findings.map((finding, i) => ({ ...finding, span: findings[i] }));
    this.views = bulk.stills.flatMap((still) =>
      still.views.filter((view) => view.rendition === index).map((view) => ({ ...view, still })));
    this.#encoded = new Map(series);
    this.#worst = worst;
  }

  /** @type {(index: number) => number} */
  frameAt(index) {
    return index * summary.subsample;
  }

  /** @type {(frame: number) => number} Returns the index of the last scored frame up to `frame`. */
  indexOf(frame) {
    return clamp(Math.floor(frame / summary.subsample), 0, this.positions.length - 1);
  }

  /** @type {(frame: number) => number} */
  positionOf(frame) {
    return this.positions[this.indexOf(frame)];
  }

  /** @type {(position: number) => number} */
  nearestIndex(position) {
    const after = Math.min(lowerBound(this.positions, position), this.positions.length - 1);
    const before = Math.max(after - 1, 0);
    return position - this.positions[before] < this.positions[after] - position ? before : after;
  }

  /** @type {(score: string) => ?Float32Array} Returns null if the rendition lacks that score. */
  series(score) {
    if (!this.#encoded.has(score)) return null;
    if (!this.#decoded.has(score)) this.#decoded.set(score, decode(this.#encoded.get(score), Float32Array));
    return this.#decoded.get(score);
  }

  /** @type {(score: string, frame: number) => number|undefined} */
  scoreAt(score, frame) {
    return this.series(score)?.[this.indexOf(frame)];
  }

  /** @type {(score: string, frame: number) => number|undefined} A metric may respond to a worst frame only at its `scored_frame`. */
  responseTo(score, frame) {
    return this.worst(score).find((moment) => moment.frame === frame)?.score ?? this.scoreAt(score, frame);
  }

  /** @type {(score: string, name: string) => ?number} */
  statistic(score, name) {
    return own(this.facts.scores, score)?.[name] ?? null;
  }

  /** @type {(score: string) => {frame: number, score: number, costs: ?Object}[]} The worst comes first. */
  worst(score) {
    return own(this.#worst, score) ?? [];
  }

  /** @type {(frame: number) => Object|undefined} Returns the picture of a frame, with its maps and the still that it belongs to. */
  viewOf(frame) {
    return this.views.find((view) => view.frame === frame);
  }
}

const renditions = summary.renditions.map((facts, index) => new Rendition(facts, index));

/** @type {(some: Rendition[], score: string) => Rendition|undefined} Returns the rendition with the worst frame of all. */
const worstRendition = (some, score) => leastBy(some, (rendition) => merit(score, rendition.worst(score)[0]?.score));
