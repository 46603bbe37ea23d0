// Axes: where a value lies, and which values get a label.

/**
 * @typedef {object} Scale
 * @property {(value: number) => number} place From 0 at the low end to 1 at the high end.
 * @property {{ value: number, label: string }[]} ticks
 */

/** Steps between subnormal numbers are too coarse to divide an axis by. */
const SMALLEST_SPAN = 1e-305;

/**
 * 1, 2 or 5 times a power of ten: the least that is at least `rough`.
 * @param {number} rough
 */
function roundStep(rough) {
  const exponent = Math.floor(Math.log10(rough));
  return [1, 2, 5, 10].map((digit) => Number(`${digit}e${exponent}`)).find((step) => step >= rough) ?? rough;
}

/**
 * @param {number} low
 * @param {number} high
 * @param {number} step
 */
function multiples(low, high, step) {
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(12)));
}

/** @param {number} value */
function label(value) {
  if (value !== 0 && Math.abs(value) < 1e-3) return value.toExponential();
  return value.toLocaleString("en", { maximumFractionDigits: 12 }).replace("-", "−");
}

/**
 * @param {number} low
 * @param {number} high
 * @param {number} most About how many steps there is room for.
 * @param {{ whole?: boolean, widen?: boolean }} [options] Whether ticks are whole numbers, and whether the axis ends on ticks.
 * @returns {Scale}
 */
export function linearScale(low, high, most, { whole = false, widen = true } = {}) {
  const isOneValue = high - low <= Math.abs(high) * 1e-6;
  if (isOneValue && high > 0) {
    low = 0;
    high *= 2;
  } else if (isOneValue) {
    high = low + 1;
  }
  high = Math.max(high, low + SMALLEST_SPAN);
  const step = Math.max(roundStep((high - low) / Math.max(most, 1)), whole ? 1 : 0);
  if (widen) {
    low = Math.floor(low / step) * step;
    high = Math.ceil(high / step) * step;
  }
  return {
    place: (value) => (value - low) / (high - low),
    ticks: multiples(low, high, step).map((value) => ({ value, label: label(value) })),
  };
}

/**
 * Works on exponents, so it reaches the smallest number there is. Zero lies on the low end.
 * @param {number} low Above zero.
 * @param {number} high
 * @param {number} most
 * @returns {Scale}
 */
export function logScale(low, high, most) {
  const top = Math.ceil(Math.log10(high));
  const bottom = Math.min(Math.floor(Math.log10(low)), top - 1);
  const step = Math.max(1, roundStep((top - bottom) / Math.max(most, 1)));
  return {
    place: (value) => Math.max(0, (Math.log10(value) - bottom) / (top - bottom)),
    ticks: multiples(Math.max(bottom, -323), top, step).map((exponent) => {
      const value = Number(`1e${exponent}`);
      return { value, label: exponent < -3 ? `1e${exponent}` : label(value) };
    }),
  };
}

/**
 * An axis that holds all these values; NaN is a gap.
 * @param {ArrayLike<number>[]} series
 * @param {number} most
 * @param {{ log?: boolean, whole?: boolean, fromZero?: boolean }} options
 */
export function scaleFor(series, most, { log = false, whole = false, fromZero = false }) {
  let low = Infinity;
  let high = -Infinity;
  for (const values of series) {
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      if (log && value <= 0) continue;
      if (value < low) low = value;
      if (value > high) high = value;
    }
  }
  const isEmpty = low > high;
  if (isEmpty) {
    low = log ? 1 : 0;
    high = whole ? 4 : 100;
  }
  if (log) return logScale(low, high, most);
  return linearScale(fromZero ? Math.min(low, 0) : low, high, most, { whole });
}
