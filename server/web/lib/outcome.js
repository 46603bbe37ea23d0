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
  const sentences = [];
  if (won) {
    sentences.push(`★ ${winning} with ${decimal(nearest)}: ${signed(lost ? points - LOSER_POINTS : points)}`);
  } else {
    if (!lost || nearest !== farthest) sentences.push(`${decimal(nearest)} was ${distance(nearest, g)}`);
    sentences.push(`${nameList(winners, 2)} won`);
  }
  if (lost) {
    const howFar = farthest === g ? "" : `, ${distance(farthest, g)}`;
    sentences.push(`${decimal(farthest)} was farthest from G${howFar}: ${signed(LOSER_POINTS)}`);
  }
  // A full stop after the points would look like a decimal point.
  return sentences.join(". ") + (won || lost ? "" : ".");
}

/**
 * @param {number} number
 * @param {number} g
 */
function distance(number, g) {
  return `${decimal(Math.abs(number - g), 3)} too ${number > g ? "high" : "low"}`;
}
