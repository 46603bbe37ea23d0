// The settings of a league, as fields. The server judges the values.
import { call } from "../../lib/api.js";
import { t } from "../../lib/locale.js";
import { botsControl, choiceControl, factorControl, numberControl } from "./controls.js";

/** @import { Controls } from "./controls.js" */

export function timingControls() {
  return {
    deadline_ms: numberControl(t("Deadline, in seconds"), t("The longest round, unless the pace is longer."), {
      unit: 1000,
    }),
    pace_ms: numberControl(t("Pace, in seconds"), t("The shortest round. 0 is as fast as they answer."), {
      unit: 1000,
    }),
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
      wildcard: numberControl(t("Wildcard"), t("The chance of an extra random number, which keeps G from collapsing.")),
      bots: botsControl(bots),
    },
    rare: {
      numbers: choiceControl(t("Numbers"), t("For each player and round."), [
        [1, t("One")],
        [2, t("Two")],
      ]),
      scoring: choiceControl(t("Scoring"), t("N is how many played the round."), [
        ["winner", t("Winner: nearest +1")],
        ["classic", t("Classic: nearest +N, farthest −2")],
      ]),
      range: choiceControl(t("Range"), t("Bots round their numbers where these must be whole."), [
        ["open", t("Above 0 and below 100")],
        ["closed", t("From 0 to 100")],
        ["whole", t("Whole numbers from 0 to 100")],
      ]),
      factor: factorControl(),
      patience_ms: numberControl(
        t("Patience, in seconds"),
        t("After missing every round for this long, a player is not waited for."),
        { unit: 1000 },
      ),
      quorum: numberControl(t("Quorum"), t("The share of the last round’s players without whom a round is held.")),
    },
  };
}
