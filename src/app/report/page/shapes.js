// Makes the SVG shapes of the charts. Shapes carry their style as attributes, so that a copy can stand alone.

/** @typedef {[number, number]} Point */

const SVG_NAMESPACE = 'http://www.w3.org/2000/svg';
const CHART_FONT = { 'font-family': getComputedStyle(document.body).fontFamily, 'font-size': 11 };
const LABEL_HEIGHT = 14;
const BADGE_RADIUS = 8;
const LIMIT_DASHES = '6 4';

/**
 * @param {string} tag
 * @param {Object<string, string|number>} attributes
 * @param {...(Node|string)} children Strings become text nodes.
 * @returns {SVGElement}
 */
function shape(tag, attributes, ...children) {
  const node = document.createElementNS(SVG_NAMESPACE, tag);
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, typeof value === 'number' ? +value.toFixed(2) : value);
  }
  node.append(...children);
  return node;
}

/** @type {(points: Point[]) => string} Tenths of a pixel are fine enough, and keep long paths short. */
const pathThrough = (points) =>
  points.map(([x, y], i) => `${i === 0 ? 'M' : 'L'}${Math.round(x * 10) / 10} ${Math.round(y * 10) / 10}`).join('');

/** @type {(left: number, top: number, right: number, bottom: number) => Point[]} */
const corners = (left, top, right, bottom) => [[left, top], [right, top], [right, bottom], [left, bottom]];

/** @type {(points: Point[], stroke: string, width?: number, more?: Object) => SVGElement} */
const line = (points, stroke, width = 1, more = {}) =>
  shape('path', { d: pathThrough(points), fill: 'none', stroke, 'stroke-width': width, 'stroke-linejoin': 'round', ...more });

/** @type {(points: Point[], fill: string, opacity?: number) => SVGElement} */
const area = (points, fill, opacity = 1) => shape('path', { d: pathThrough(points), fill, 'fill-opacity': opacity });

/** @type {(centre: Point, colour: string, radius?: number) => SVGElement} */
const dot = ([cx, cy], colour, radius = 4) =>
  shape('circle', { cx, cy, r: radius, fill: colour, stroke: THEME.card, 'stroke-width': 1.5 });

/** @type {(centre: Point, colour: string, radius?: number) => SVGElement} */
const ring = ([cx, cy], colour, radius = 4) =>
  shape('circle', { cx, cy, r: radius, fill: THEME.card, stroke: colour, 'stroke-width': 1.75 });

/** @type {(at: Point, text: string, anchor?: string, more?: Object) => SVGElement} The text is centred at the point's height. */
const label = ([x, y], text, anchor = 'start', more = {}) =>
  shape('text', { x, y, dy: '.35em', 'text-anchor': anchor, fill: THEME.muted, ...more }, text);

/** @type {(centre: Point, series: {number: number, colour: string}) => SVGElement} The number identifies a series without relying on colour. */
const badge = (centre, { number, colour }) =>
  shape('g', {}, dot(centre, colour, BADGE_RADIUS + 0.75),
        label(centre, `${number}`, 'middle', { fill: THEME.card, 'font-size': 9, 'font-weight': 700 }));

const textRuler = Object.assign(document.createElement('canvas').getContext('2d'),
                                { font: `${CHART_FONT['font-size']}px ${CHART_FONT['font-family']}` });

/** @type {(text: string) => number} */
const textWidth = (text) => textRuler.measureText(text).width;

/** @type {(text: string, width: number) => string} Cuts out the middle, since names tend to differ at their ends. */
function shortened(text, width) {
  const letters = [...text];
  let result = text;
  for (let kept = letters.length >> 1; kept > 0 && textWidth(result) > width; --kept) {
    result = `${letters.slice(0, kept).join('')}…${letters.slice(-kept).join('')}`;
  }
  return result;
}
