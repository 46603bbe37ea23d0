// Numbers and factors as people write them. protocol/src/typed.rs does the same for the server.

const LARGEST_DENOMINATOR = 1000;
/** A factor that is no longer than this in decimals, such as 0.618, is shown in them. */
const SHORT_DECIMAL = "0.123456".length;

/**
 * Reads a number as typed on a phone: in the digits of any script, with a decimal point or comma.
 * @param {string} text
 * @returns {number} NaN if it is no number.
 */
export function readNumber(text) {
  const ascii = text
    .replace(/[\u061c\u200e\u200f]/g, "")
    .replace(/\p{Nd}/gu, asciiDigit)
    .replace(/[,，．。٫]/, ".")
    .replace(/[－−]/g, "-")
    .replace(/＋/g, "+")
    .trim();
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(ascii) ? Number(ascii) : NaN;
}

/**
 * Unicode keeps each script's digits in a row from 0 to 9. Some rows follow one another directly.
 * @param {string} digit
 */
function asciiDigit(digit) {
  const code = digit.codePointAt(0) ?? 0;
  let place = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(code - place - 1))) place++;
  return String(place % 10);
}

/**
 * A factor as people say it: "0.618", or "2/3".
 * @param {number} factor
 */
export function factorText(factor) {
  const decimal = String(factor);
  if (decimal.length <= SHORT_DECIMAL) return decimal;
  for (let below = 2; below <= LARGEST_DENOMINATOR; below++) {
    const above = Math.round(factor * below);
    if (above / below === factor) return `${above}/${below}`;
  }
  return decimal;
}
