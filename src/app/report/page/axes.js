// Chooses the ranges and ticks of axes.

/**
 * @typedef {Object} Axis
 * @property {number} low
 * @property {number} high
 * @property {(count: number) => [number, string][]} ticks At most about that many values, with their labels.
 */

/** @type {(least: number) => number} */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least);
}

/** @type {(step: number, low: number, high: number) => number[]} */
function multiples(step, low, high) {
  const ROUNDING_ERROR = 1e-9;
  const first = Math.ceil(low / step - ROUNDING_ERROR);
  const count = Math.floor(high / step + ROUNDING_ERROR) - first + 1;
  // Adding zero turns a negative zero into a plain one.
  return Array.from({ length: count }, (_, i) => (first + i) * step + 0);
}

/** @type {(low: number, high: number, unit?: string) => Axis} */
function numberAxis(low, high, unit = '') {
  const MOST_DECIMALS = 8;
  const ticks = (count) => {
    const step = roundStep((high - low) / count);
    const decimals = clamp(-Math.floor(Math.log10(step)), 0, MOST_DECIMALS);
    return multiples(step, low, high).map((value) => [value, value.toFixed(decimals) + unit]);
  };
  return { low, high, ticks };
}

/** @type {(values: number[]) => Axis} The axis leaves room around the values, which may be equal or absent. */
function paddedAxis(values) {
  const MARGIN = 0.06;
  const finite = values.filter(Number.isFinite);
  if (finite.length === 0) return numberAxis(0, 1);
  const [low, high] = [finite.reduce((a, b) => Math.min(a, b)), finite.reduce((a, b) => Math.max(a, b))];
  const margin = (high - low) * MARGIN || Math.abs(high) / 100 || 1;
  return numberAxis(low - margin, high + margin);
}

/** @type {(logarithms: number[]) => Axis} The axis is in decimal logarithms of bitrates, with room around the given ones. */
function bitrateAxis(logarithms) {
  const [MARGIN, LEAST_MARGIN, MEGABIT] = [0.08, 0.02, 6];
  // Over a narrower range than this, too few of the rates 1, 2 and 5 would fall on the axis.
  const LEAST_DECADES = 0.8;
  const [least, most] = logarithms.length > 0 ? [Math.min(...logarithms), Math.max(...logarithms)] : [MEGABIT, MEGABIT + 1];
  const margin = Math.max((most - least) * MARGIN, LEAST_MARGIN);
  const [low, high] = [least - margin, most + margin];
  const ticks = (count) => {
    const decades = multiples(1, Math.floor(low), high);
    const factors = [[1, 2, 5], [1, 3]].find(({ length }) => (high - low) * length <= count) ?? [1];
    const round = decades.flatMap((decade) => factors.map((factor) => factor * 10 ** decade));
    const rates = high - low > LEAST_DECADES ? round : numberAxis(10 ** low, 10 ** high).ticks(count / 2).map(([rate]) => rate);
    return rates.map((rate) => [Math.log10(rate), bitrateText(rate)]).filter(([at]) => at >= low && at <= high);
  };
  return { low, high, ticks };
}
