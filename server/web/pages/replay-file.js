// The replay of a record file. The server reads the file, with the reader that `gnumber verify` uses, and keeps nothing.
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { plain } from "../lib/format.js";
import { attempt, fileButton, problemBox } from "../lib/forms.js";
import { setHeading, setLinks, showPage } from "../lib/shell.js";
import { Timeline, shifted } from "../lib/timeline.js";
import { Replay } from "../parts/replay.js";

/** @import { ChartRound, Result } from "../lib/types.js" */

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
  /** @type {{ names: string[], wildcard: number, marks: ChartRound[], results: Result[] }} */
  const { names, wildcard, marks, results } = await call("POST", "/v1/replays", { body: file });
  if (!marks.length) throw new Error("That record has no rounds.");
  const timeline = new Timeline();
  timeline.add(marks);
  const standings = shifted(
    names.map((name, seat) => ({ seat, name, rank: 1, score: 0, wins: 0 })),
    marks,
    1,
  );
  setHeading(plain(file.name), "replay");
  setLinks(["Open another file", "/replay"]);
  new Replay({ id: null, wildcard, timeline, standings, result: async (round) => results[round - 1] });
}
