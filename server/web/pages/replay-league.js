// The replay of a league on this server.
import { ApiError, call, fetchChartPoints, hasCode, leagueRoute } from "../lib/api.js";
import { whole } from "../lib/format.js";
import { ownSeat } from "../lib/own-seat.js";
import { setHeading, setLinks, showMessage } from "../lib/shell.js";
import { standingOf } from "../lib/standings.js";
import { Timeline } from "../lib/timeline.js";
import { Replay } from "../parts/replay.js";

/** @import { Notice } from "../lib/explain.js" */
/** @import { League } from "../lib/types.js" */

/** @param {string} id */
export async function show(id) {
  const route = leagueRoute(id);
  setHeading(id, "replay");
  setLinks(["Board", `/leagues/${id}`], ["Open a file", "/replay"]);

  /** @type {League} */
  let league;
  try {
    league = await call("GET", route);
  } catch (error) {
    if (!hasCode(error, "not_found")) throw error;
    return showMessage("There is no such league", "Check the address.");
  }
  const [{ played, state, rankings }, you] = await Promise.all([call("GET", `${route}/rankings`), ownSeat(league)]);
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
    const { results } = await call("GET", `${route}/rounds?after=${round - 1}&limit=1`);
    // Asked last, so that it vouches for all that was read before.
    if ((await call("GET", route)).uid === league.uid) return results[0];
    throw new ApiError("not_found", "This league was deleted, and another has its name. Reload to replay that one.");
  }

  const standings = rankings.map((/** @type {any} */ row) => standingOf(row, played));
  const { rounds, wildcard } = league;
  new Replay({ id, you, rounds, wildcard, timeline, standings, result, note: endNote(state, played, rounds) });
}

/**
 * @param {League["state"]} state
 * @param {number} played
 * @param {number} rounds
 * @returns {Notice | null}
 */
function endNote(state, played, rounds) {
  const end = `The replay ends at round ${whole(played)}.`;
  if (state === "finished") return played < rounds ? ["Stopped early", end] : null;
  return ["Not finished", `The league was ${state} when this page opened. ${end}`];
}
