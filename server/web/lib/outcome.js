// Why a player got the points that she did in a round.
import { decimal, nameList, signed } from "./format.js";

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
 * @param {string} winning How the sentence of a win begins.
 */
export function explainRound({ numbers, g, points, won, lost, winners }, winning) {
  if (!winners.length) return "Nobody else played, so nobody won.";
  const [nearest, farthest = nearest] = byDistance(numbers, g);
  const off = (/** @type {number} */ number) =>
    `${decimal(Math.abs(number - g), 3)} too ${number > g ? "high" : "low"}`;
  return [
    won && `★ ${winning} with ${decimal(nearest)}: ${signed(lost ? points - LOSER_POINTS : points)}.`,
    !won && !(lost && nearest === farthest) && `${decimal(nearest)} was ${off(nearest)}.`,
    !won && `${nameList(winners, 2)} won.`,
    lost &&
      `${decimal(farthest)} was farthest from G${farthest === g ? "" : `, ${off(farthest)}`}: ${signed(LOSER_POINTS)}.`,
  ]
    .filter(Boolean)
    .join(" ")
    .replace(/(: \S+)\.$/, "$1");
}
