// Colours heat maps, chooses the most telling map of a frame, and says in words where its fault lies.

// These are even steps of Matplotlib's "inferno" without its black and white ends. Lightness rises all along, so the order needs no colour vision.
const HEAT_COLOURS = [[87, 16, 110], [138, 34, 106], [188, 55, 84], [228, 90, 49], [249, 142, 9], [249, 203, 53]];
const HEAT_OPACITY = { noticeable: 0.38, full: 0.76 };
const TOP_LEVEL = 255;

/**
 * The colour is transparent up to half of the noticeable level, so that the picture shows wherever nothing is wrong.
 * @param {{full: number, noticeable: number}} kind
 * @param {number} level From 0 to 1.
 * @returns {number[]} Red, green and blue up to 255, and opacity up to 1.
 */
function heatColour({ full, noticeable }, level) {
  const mix = (from, to, share) => from + (to - from) * clamp(share, 0, 1);
  const place = level * (HEAT_COLOURS.length - 1);
  const step = Math.min(Math.floor(place), HEAT_COLOURS.length - 2);
  const threshold = noticeable / full;
  const opacity = level <= threshold
    ? mix(0, HEAT_OPACITY.noticeable, (2 * level) / threshold - 1)
    : mix(HEAT_OPACITY.noticeable, HEAT_OPACITY.full, (level - threshold) / (1 - threshold));
  return [...HEAT_COLOURS[step].map((part, i) => Math.round(mix(part, HEAT_COLOURS[step + 1][i], place - step))), opacity];
}

/** @type {(grey: HTMLImageElement, kind: Object) => HTMLCanvasElement} */
function colouredMap(grey, kind) {
  const { naturalWidth: width, naturalHeight: height } = grey;
  const context = element('canvas', { width, height }).getContext('2d', { willReadFrequently: true });
  context.drawImage(grey, 0, 0);
  const pixels = context.getImageData(0, 0, width, height);
  const palette = Array.from({ length: TOP_LEVEL + 1 }, (_, level) => {
    const [red, green, blue, opacity] = heatColour(kind, level / TOP_LEVEL);
    return [red, green, blue, opacity * TOP_LEVEL];
  });
  for (let i = 0; i < pixels.data.length; i += 4) pixels.data.set(palette[pixels.data[i]], i);
  context.putImageData(pixels, 0, 0);
  return context.canvas;
}

/** @type {(kind: Object) => string} Returns the scale as a CSS gradient. */
function heatGradient(kind) {
  const STOPS = 40;
  const stops = Array.from({ length: STOPS + 1 }, (_, i) => `rgba(${heatColour(kind, i / STOPS).join(',')})`);
  return `linear-gradient(to right, ${stops.join(',')})`;
}

/**
 * A map that explains the score comes first. Otherwise a fault counts by how strong it is and, less so, by how far it reaches.
 * @param {HeatMap[]} maps
 * @param {string} score
 * @returns {HeatMap|undefined}
 */
function mostTellingMap(maps, score) {
  // A map whose metric feeds no model cannot be why the frame scores low, so it must be much stronger to lead.
  const [REACH_EXPONENT, WEIGHT_OUTSIDE_MODEL] = [0.25, 0.25];
  const isRequested = (name) => bulk.scores.some((each) => each.name === name && each.group === 'requested');
  const feedsModel = (id) => bulk.maps[id].scores.length > 0 && !bulk.maps[id].scores.some(isRequested);
  const weight = ({ id, peak, share }) =>
    Math.min(peak / bulk.maps[id].full, 1) * share ** REACH_EXPONENT * (feedsModel(id) ? 1 : WEIGHT_OUTSIDE_MODEL);
  const faulty = maps.filter(({ region }) => region !== null);
  return faulty.find(({ id }) => bulk.maps[id].scores.includes(score)) ?? leastBy(faulty, (map) => -weight(map)) ?? maps[0];
}

/** @type {(region: number[], frame: {width: number, height: number}) => string} Names the ninth of the frame that has the region's centre. */
function placeText([x, y, width, height], frame) {
  const third = (centre, length) => clamp(Math.floor((3 * centre) / length), 0, 2);
  return [
    ['at the top left', 'at the top', 'at the top right'],
    ['on the left', 'in the middle', 'on the right'],
    ['at the bottom left', 'at the bottom', 'at the bottom right'],
  ][third(y + height / 2, frame.height)][third(x + width / 2, frame.width)];
}

/** @type {(region: number[]) => string} */
const regionText = ([x, y, width, height]) => `${width}×${height} pixels at ${x}, ${y}`;

/** @type {(region: number[], frame: {width: number, height: number}) => number} */
const shareOfFrame = ([, , width, height], frame) => (width * height) / (frame.width * frame.height);

// A region that takes more of the frame than this singles out no place.
const LARGEST_PLACE = 0.7;

/** @type {(region: number[], frame: {width: number, height: number}) => boolean} */
const fillsFrame = (region, frame) => shareOfFrame(region, frame) > LARGEST_PLACE;

/** @type {(map: HeatMap, frame: {width: number, height: number}) => string} Returns text such as "Detail is lost mostly at the top left". */
function faultText({ id, share, region }, frame) {
  const WIDESPREAD_SHARE = 0.5;
  const { fault } = bulk.maps[id];
  const spread = share > WIDESPREAD_SHARE ? 'all over the frame' : 'in several places';
  if (fillsFrame(region, frame)) return `${fault} ${spread}`;
  // The region is only the fault's core, so a third of the fault's area is enough to call it the one place.
  const isLocal = share <= WIDESPREAD_SHARE && 3 * shareOfFrame(region, frame) >= share;
  return `${fault} ${isLocal ? 'mostly' : `${spread}, and most`} ${placeText(region, frame)}`;
}

/** @type {(map: HeatMap, frame: {width: number, height: number}) => string} */
function faultSentence(map, frame) {
  if (map.region === null) return 'Nothing is noticeable.';
  return `${faultText(map, frame)}${fillsFrame(map.region, frame) ? '' : `, in ${regionText(map.region)}`}.`;
}
