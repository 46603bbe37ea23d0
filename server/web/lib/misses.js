// The rounds that a seat played and did not win, by how far it was from winning.

/** @import { RoundResult } from "#api" */

/**
 * @param {number[]} numbers
 * @param {number} g
 */
export function distanceFromG(numbers, g) {
  return Math.min(...numbers.map((number) => Math.abs(number - g)));
}

/**
 * A miss is how much farther from G she was than the winner, as a share of G. In plain distances, every round with a
 * small G would look narrow.
 * @param {RoundResult[]} results
 * @param {number} seat
 * @returns {number[]} The rounds, from the narrowest miss to the widest.
 */
export function missedRounds(results, seat) {
  const misses = [];
  for (const { round, g, winners, numbers = [] } of results) {
    const own = numbers[seat];
    const winning = numbers[winners[0]];
    if (!own || !winning || winners.includes(seat)) continue;
    const gap = distanceFromG(own, g) - distanceFromG(winning, g);
    misses.push({ round, share: gap / Math.max(g, Number.MIN_VALUE) });
  }
  return misses.sort((a, b) => a.share - b.share).map(({ round }) => round);
}
