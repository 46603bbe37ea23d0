// A file from elsewhere: a record to replay, or a table of answers to debrief. The server reads it and keeps nothing.
import { ApiError, call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { plain } from "../lib/format.js";
import { attempt, fileButton, problemBox } from "../lib/forms.js";
import { t } from "../lib/locale.js";
import { setHeading, setLinks, showPage } from "../lib/shell.js";
import { boardRow } from "../lib/standings.js";
import { Timeline } from "../lib/timeline.js";
import { homeToken, organiserToken } from "../lib/tokens.js";
import { AnswerTableDialog } from "../parts/answer-table.js";
import { copyOf } from "../parts/column-picker.js";
import { Replay } from "../parts/replay.js";

/** @import { Notice } from "../lib/explain.js" */
/** @import { Replay as RecordFile } from "#api" */

const MOST_MIB = 32;

export function show() {
  const problem = problemBox();
  const zone = h(
    "section",
    {
      class: "panel drop",
      ondragover: (event) => event.preventDefault(),
      ondrop: (event) => {
        const file = /** @type {DragEvent} */ (event).dataTransfer?.files[0];
        attempt(problem, () => file && open(file))(event);
      },
    },
    h("h2", {}, t("Replay a league, or debrief a table")),
    h("p", {}, t("Drop a JSON Lines export or a classic table here, or answers as CSV or a workbook.")),
    h("p", { class: "hint" }, t("The server reads it and keeps nothing.")),
    fileButton(t("Choose a file"), problem, open),
    problem,
  );
  setHeading(t("Replay"));
  showPage("message", zone);
}

/** A server on the open internet may keep this page to its members. */
function token() {
  return organiserToken.get() ?? homeToken();
}

/** @param {File} chosen */
async function open(chosen) {
  const file = await copyOf(chosen, MOST_MIB);
  try {
    await replay(file);
  } catch (error) {
    if (!(error instanceof ApiError && error.reason === "table")) throw error;
    new AnswerTableDialog(file, token(), replay);
  }
}

/** @param {File} file */
async function replay(file) {
  const record = await call("POST /v1/replays", {}, { token: token(), body: file });
  const { rounds, wildcard, results } = record;
  if (!results.length) throw new Error(t("That record has no rounds."));
  const timeline = new Timeline();
  timeline.add(record.marks);
  const standings = record.rankings.map((row) => boardRow(row, results.length));
  setHeading(plain(file.name), t("a page|replay"));
  setLinks([t("Open another file"), "/replay"]);
  const result = async (/** @type {number} */ round) => results[round - 1];
  new Replay({ id: null, rounds, wildcard, timeline, standings, result, note: noteOn(record) });
}

/**
 * @param {RecordFile} record
 * @returns {Notice | null}
 */
function noteOn({ table, rounds, results }) {
  if (table)
    return [
      t("Rescored"),
      t("A table holds no points, so these come from classic scoring. The league’s own may have differed."),
    ];
  return results.length < rounds
    ? [t("Not every round"), t("The record ends at round {round}.", { round: results.length })]
    : null;
}
