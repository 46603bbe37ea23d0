// The replay of a league on this server.
import { call, fetchChartPoints, hasCode } from "../lib/api.js";
import { whole } from "../lib/format.js";
import { ownSeat } from "../lib/league-feed.js";
import { setHeading, setLinks, showMessage } from "../lib/shell.js";
import { boardRow } from "../lib/standings.js";
import { Timeline } from "../lib/timeline.js";
import { Replay } from "../parts/replay.js";

/** @import { Notice } from "../lib/explain.js" */
/** @import { LeagueInfo } from "#api" */

/** @param {string} id */
export async function show(id) {
  setHeading(id, "replay");
  setLinks(["Board", `/leagues/${id}`], ["Open a file", "/replay"]);

  /** @type {LeagueInfo} */
  let league;
  try {
    league = await call("GET /v1/leagues/{id}", { id });
  } catch (error) {
    if (!hasCode(error, "not_found")) throw error;
    return showMessage("There is no such league", "Check the address.");
  }
  const { played, state, rankings } = await call("GET /v1/leagues/{id}/rankings", { id });
  const you = await ownSeat(league);
  if (!played) return showMessage("Nothing to replay yet", "No round of this league has closed.");

  // The league may be running: the replay ends where the rankings were taken.
  const timeline = new Timeline();
  for await (const rounds of fetchChartPoints(id, 0)) {
    timeline.add(rounds.filter((closed) => closed.round <= played));
    if (timeline.last === played) break;
    showMessage(`Loading round ${whole(timeline.last)} of ${whole(played)}`, "");
  }

  /** @param {number} round */
  async function result(round) {
    const { results } = await call("GET /v1/leagues/{id}/rounds", { id, after: round - 1, limit: 1 });
    // Asked last, so that it vouches for all that was read before.
    if ((await call("GET /v1/leagues/{id}", { id })).uid === league.uid) return results[0];
    throw new Error("This league was deleted, and another has its name. Reload to replay that one.");
  }

  const standings = rankings.map((row) => boardRow(row, played));
  const { rounds, wildcard } = league;
  new Replay({ id, you, rounds, wildcard, timeline, standings, result, note: endNote(state, played, rounds) });
}

/**
 * @param {LeagueInfo["state"]} state
 * @param {number} played
 * @param {number} rounds
 * @returns {Notice | null}
 */
function endNote(state, played, rounds) {
  const end = `The replay ends at round ${whole(played)}.`;
  if (state === "finished") return played < rounds ? ["Stopped early", end] : null;
  return ["Not finished", `The league was ${state} when this page opened. ${end}`];
}
