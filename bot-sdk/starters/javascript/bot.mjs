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
  if (history.g.length === 0) return 20;
  // Everyone may aim at the last G, so think one step further.
  return Math.max(history.settings.factor * history.g[history.g.length - 1], 0.000001);
}

await main(choose, { server: "http://127.0.0.1:6180", league: "practice" });
