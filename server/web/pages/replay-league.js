// The replay of a league on this server.
import { call, fetchChartRounds, hasCode, leagueRoute } from "../lib/api.js";
import { whole } from "../lib/format.js";
import { setHeading, setLinks, showMessage } from "../lib/shell.js";
import { Timeline } from "../lib/timeline.js";
import { Replay } from "../parts/replay.js";

/** @param {string} id */
export async function show(id) {
  const route = leagueRoute(id);
  setHeading(id, "replay");
  setLinks(["Board", `/leagues/${id}`], ["Open a file", "/replay"]);

  let league, table;
  try {
    [league, table] = await Promise.all([call("GET", route), call("GET", `${route}/rankings`)]);
  } catch (error) {
    if (!hasCode(error, "not_found")) throw error;
    return showMessage("There is no such league", "Check the address.");
  }
  if (!table.played) return showMessage("Nothing to replay yet", "No round of this league has closed.");

  // The league may be running: the replay ends where the rankings were taken.
  const timeline = new Timeline();
  for await (const rounds of fetchChartRounds(id, 0)) {
    timeline.add(rounds.filter((closed) => closed.round <= table.played));
    if (timeline.last === table.played) break;
    showMessage(`Loading round ${whole(timeline.last)} of ${whole(table.played)}`, "");
  }

  new Replay({
    id,
    wildcard: league.wildcard,
    timeline,
    standings: table.rankings.map((/** @type {any} */ { seat, name, rank, score, wins, builtin, tied_with_next }) => ({
      seat,
      name,
      rank,
      score,
      wins,
      builtin,
      tied: tied_with_next,
    })),
    result: async (round) => (await call("GET", `${route}/rounds?after=${round - 1}&limit=1`)).results[0],
  });
}
