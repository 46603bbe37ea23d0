// The settings of a league, as fields. The server judges the values.
import { call } from "../../lib/api.js";
import { botsControl, choiceControl, numberControl } from "./controls.js";

/** @import { Controls } from "./controls.js" */

export function timingControls() {
  return {
    deadline_ms: numberControl("Deadline, in seconds", "The longest round, unless the pace is longer.", { unit: 1000 }),
    pace_ms: numberControl("Pace, in seconds", "The shortest round. 0 is as fast as they answer.", { unit: 1000 }),
  };
}

/**
 * The rules and timing, which a contest's leagues have too.
 * @returns {Promise<{ common: Controls, rare: Controls }>}
 */
export async function ruleControls() {
  const { bots } = await call("GET /v1/bots");
  return {
    common: {
      ...timingControls(),
      wildcard: numberControl("Wildcard", "The chance of an extra random number, which keeps G from collapsing."),
      bots: botsControl(bots),
    },
    rare: {
      numbers: choiceControl("Numbers", "For each player and round.", [
        [1, "One"],
        [2, "Two"],
      ]),
      scoring: choiceControl("Scoring", "N is how many played the round.", [
        ["winner", "Winner: nearest +1"],
        ["classic", "Classic: nearest +N, farthest −2"],
      ]),
      factor: numberControl("Factor", "G is this times the mean."),
      patience_ms: numberControl(
        "Patience, in seconds",
        "After missing every round for this long, a player is not waited for.",
        { unit: 1000 },
      ),
      quorum: numberControl("Quorum", "The share of the last round’s players without whom a round is held."),
    },
  };
}
