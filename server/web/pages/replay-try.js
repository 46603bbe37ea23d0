// The replay of a student's try, which only her team and the organisers can open.
import { call, hasCode, messageOf } from "../lib/api.js";
import { t } from "../lib/locale.js";
import { setHeading, setLinks, showMessage } from "../lib/shell.js";
import { boardRow } from "../lib/standings.js";
import { Timeline } from "../lib/timeline.js";
import { withOwnToken } from "../lib/tokens.js";
import { Replay } from "../parts/replay.js";

/**
 * @param {string} id The contest.
 * @param {string} entrant
 * @param {string} uid
 */
export async function show(id, entrant, uid) {
  setHeading(t("Your try"), t("a page|replay"));
  setLinks([t("My home"), "/home"]);
  const params = { id, seat: Number(entrant), uid };
  try {
    await withOwnToken(id, async (token) => {
      const record = await call("GET /v1/contests/{id}/players/{seat}/tries/{uid}/replay", params, { token });
      const report = await call("GET /v1/contests/{id}/players/{seat}/tries/{uid}/output", params, { token });
      play(record, report);
    });
  } catch (error) {
    if (hasCode(error, "unauthorized")) showMessage(t("This try is private"), t("Open your personal link first."));
    else if (hasCode(error, "not_found")) showMessage(t("There is no such try"), messageOf(error));
    else throw error;
  }
}

/**
 * @param {import("#api").Replay} record
 * @param {import("#api").BotReport} report
 */
function play({ rounds, wildcard, names, marks, rankings, results }, report) {
  const timeline = new Timeline();
  timeline.add(marks);
  const you = names.length - 1;
  const named = rankings.map((row) => (row.seat === you ? { ...row, name: t("Your bot") } : row));
  const standings = named.map((row) => boardRow(row, results.length));
  const result = async (/** @type {number} */ round) => results[round - 1];
  const own = { seat: you, report, results };
  new Replay({ id: null, you, own, rounds, wildcard, timeline, standings, result, note: null });
}
