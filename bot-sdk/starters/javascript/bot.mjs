// A bot for the G-number game. Run it with: node bot.mjs

import { main } from "./gnumber.mjs";

// ======== CHANGE THIS FUNCTION ========
/**
 * Returns a number above 0 and below 100 (or a pair, in a league of two numbers). The one nearest to G wins.
 *
 *     history.g         G of each earlier round, oldest first; empty in round 1
 *     history.results   the same rounds, with every seat's numbers and points
 *     history.settings  the league's rules, such as .factor
 *
 * @param {import("./gnumber.mjs").History} history
 * @returns {number | number[]}
 */
function choose(history) {
  const recent = history.g.slice(-5);
  if (recent.length === 0) return 20;
  return Math.max(recent.reduce((sum, g) => sum + g) / recent.length, 0.000001);
}

await main(choose, { server: "http://127.0.0.1:6180", league: "practice" });
