// Formats times, counts, statistics and lists as text.

/** @type {(seconds: number, decimals?: number) => string} Returns text such as 1:02.500 or 1:01:02.500. */
function clockText(seconds, decimals = 3) {
  if (seconds < 0) return `−${clockText(-seconds, decimals)}`;
  const ticksPerSecond = 10 ** decimals;
  const ticks = Math.round(seconds * ticksPerSecond);
  const whole = Math.floor(ticks / ticksPerSecond);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const padded = (value, digits = 2) => `${value}`.padStart(digits, '0');
  const fraction = decimals > 0 ? `.${padded(ticks % ticksPerSecond, decimals)}` : '';
  return `${hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:${padded(whole % 60)}${fraction}`;
}

/** @type {(value: ?number, score?: string) => string} All values of one score get the same decimals, so that they line up. */
function valueText(value, score = state.score) {
  const extremes = renditions.flatMap((rendition) => ['min', 'max'].map((name) => Math.abs(rendition.statistic(score, name))));
  return scoreText(value, Math.max(...extremes) || value);
}

/** @type {(count: number) => string} */
const countText = (count) => Math.round(count).toLocaleString('en');

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${countText(count)} ${noun}${count === 1 ? '' : 's'}`;

/** @type {(first: number, count: number) => string} */
const rangeText = (first, count) => (count > 1 ? `${countText(first)}–${countText(first + count - 1)}` : countText(first));

/** @type {(position: number) => string} */
const positionText = (position) => (timed ? clockText(position) : `frame ${countText(position)}`);

/** @type {(rendition: Rendition, frame: number) => string} */
const frameText = (rendition, frame) => `${timed ? `${clockText(rendition.positionOf(frame))} · ` : ''}frame ${countText(frame)}`;

/** @type {(size: {width: number, height: number}) => string} */
const sizeText = ({ width, height }) => `${width}×${height}`;

/** @type {(text: string) => string} */
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(text: string) => string} The program's messages come without a capital or a full stop. */
const asSentence = (text) => capitalised(text).replace(/\.?$/, '.');

/** @type {(statistic: string) => string} */
function statisticText(statistic) {
  const percent = /^p([\d.]+)$/.exec(statistic)?.[1];
  if (!percent) return { min: 'minimum', max: 'maximum', clip: 'clip score' }[statistic] ?? statistic.replace('_', ' ');
  const ordinal = new Intl.PluralRules('en', { type: 'ordinal' }).select(+percent);
  return `${percent}${{ one: 'st', two: 'nd', few: 'rd' }[ordinal] ?? 'th'} percentile`;
}

/** @type {(items: string[]) => string} Returns text such as "a, b and c". A long list is cut short. */
function listText(items) {
  const MOST_ITEMS = 4;
  const named = items.length > MOST_ITEMS ? [...items.slice(0, MOST_ITEMS - 1), `${items.length - MOST_ITEMS + 1} more`] : items;
  return new Intl.ListFormat('en-GB').format(named);
}

/** @type {(some: Rendition[]) => string} */
function renditionsText(some) {
  const others = renditions.filter((rendition) => !some.includes(rendition));
  if (others.length > 0 && 2 * others.length < some.length) return `all but ${listText(others.map(({ name }) => name))}`;
  if (some.length === 1 || some.length < renditions.length) return listText(some.map(({ name }) => name));
  return some.length === 2 ? 'both renditions' : `all ${some.length} renditions`;
}
