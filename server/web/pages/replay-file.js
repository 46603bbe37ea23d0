// The replay of a record file. The server reads the file, with the reader that `gnumber verify` uses, and keeps nothing.
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { plain, whole } from "../lib/format.js";
import { attempt, fileButton, problemBox } from "../lib/forms.js";
import { setHeading, setLinks, showPage } from "../lib/shell.js";
import { boardRow } from "../lib/standings.js";
import { Timeline } from "../lib/timeline.js";
import { homeToken, organiserToken } from "../lib/tokens.js";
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
    h("h2", {}, "Replay a recorded league"),
    h("p", {}, "Drop a JSON Lines export or a classic table here. The server reads it and keeps nothing."),
    fileButton("Choose a record", problem, open),
    problem,
  );
  setHeading("Replay");
  showPage("message", zone);
}

/** @param {File} file */
async function open(file) {
  // Checked here too, since a browser does not show an answer that comes before it has sent everything.
  if (file.size > MOST_MIB << 20) throw new Error(`This page opens records of up to ${MOST_MIB} MiB.`);
  // A server on the open internet may keep this to its members.
  const token = organiserToken.get() ?? homeToken();
  const record = await call("POST /v1/replays", {}, { token, body: file });
  const { rounds, wildcard, results } = record;
  if (!results.length) throw new Error("That record has no rounds.");
  const timeline = new Timeline();
  timeline.add(record.marks);
  const standings = record.rankings.map((row) => boardRow(row, results.length));
  setHeading(plain(file.name), "replay");
  setLinks(["Open another file", "/replay"]);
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
      "Rescored",
      "A table holds no points, so these come from classic scoring. The league’s own may have differed.",
    ];
  return results.length < rounds ? ["Not every round", `The record ends at round ${whole(results.length)}.`] : null;
}
