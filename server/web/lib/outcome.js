// Why a player got the points that she did in a round.
import { decimal, nameList, signed } from "./format.js";
import { t } from "./locale.js";

const LOSER_POINTS = -2;

/**
 * @param {number[]} numbers
 * @param {number} g
 * @returns {number[]} The nearest to G first.
 */
export function byDistance(numbers, g) {
  return [...numbers].sort((a, b) => Math.abs(a - g) - Math.abs(b - g));
}

/**
 * Her nearest number counts for winning, and her farthest for losing.
 * @param {{ numbers: number[], g: number, points: number, won: boolean, lost: boolean, winners: string[] }} round
 * @param {{ isOwn?: boolean }} [options] Whether the reader is that player.
 */
export function explainRound({ numbers, g, points, won, lost, winners }, { isOwn = false } = {}) {
  if (!winners.length) return t("Nobody else played, so nobody won.");
  const [nearest, farthest = nearest] = byDistance(numbers, g);
  const parts = [];
  if (won) {
    const win = { number: decimal(nearest), points: signed(lost ? points - LOSER_POINTS : points) };
    parts.push(`★ ${isOwn ? t("You won with {number}: {points}", win) : t("Won with {number}: {points}", win)}`);
  } else {
    if (!lost || nearest !== farthest) parts.push(miss(nearest, g));
    const names = nameList(winners, 2);
    // Only points go without a full stop, which would look like a decimal point after them.
    parts.push(lost ? t("{names} won", { names }) : t("{names} won.", { names }));
  }
  if (lost) parts.push(loss(farthest, g));
  return parts.reduce((first, second) => t("with a stop between|{first}. {second}", { first, second }));
}

/**
 * @param {number} number
 * @param {number} g
 */
function miss(number, g) {
  const values = { number: decimal(number), by: decimal(Math.abs(number - g), 3) };
  return number > g ? t("{number} was {by} too high", values) : t("{number} was {by} too low", values);
}

/**
 * @param {number} number
 * @param {number} g
 */
function loss(number, g) {
  const values = { number: decimal(number), by: decimal(Math.abs(number - g), 3), points: signed(LOSER_POINTS) };
  if (number === g) return t("{number} was farthest from G: {points}", values);
  return number > g
    ? t("{number} was farthest from G, {by} too high: {points}", values)
    : t("{number} was farthest from G, {by} too low: {points}", values);
}
