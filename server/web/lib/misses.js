// The rounds that a seat played and did not win, by how far it was from winning.

/** @import { RoundResult } from "#api" */

/** It stands for a 0, so that every factor is finite. */
const SMALLEST = 1e-300;

/**
 * @param {number[]} numbers
 * @param {number} g
 */
export function distanceFromG(numbers, g) {
  return Math.min(...numbers.map((number) => Math.abs(number - g)));
}

/**
 * @param {number} a
 * @param {number} b
 */
function factorBetween(a, b) {
  return Math.max(a, b) / Math.max(Math.min(a, b), SMALLEST);
}

/**
 * A miss is the factor by which her number had to change to tie with the winner. In plain distances every round with a
 * small G would look narrow, and as a share of G every spike would.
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
    const reach = distanceFromG(winning, g);
    const factors = own.map((number) => factorBetween(number, number < g ? g - reach : g + reach));
    misses.push({ round, factor: Math.min(...factors) });
  }
  return misses.sort((a, b) => a.factor - b.factor).map(({ round }) => round);
}
