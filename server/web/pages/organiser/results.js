// The grades, and the record that anyone can check.
import { h, panel } from "../../lib/dom.js";
import { attempt, problemBox } from "../../lib/forms.js";
import { keepHint } from "../../parts/starters.js";
import { gradeButtons } from "./marks.js";
import { showPairs } from "./pairs.js";
import { download } from "./session.js";

/** @import { Tournament } from "./session.js" */

const FORMATS = { jsonl: ["JSON Lines", "jsonl"], csv: ["CSV", "csv"], classic: ["Classic table", "txt"] };

/**
 * @param {Tournament} tournament
 * @param {(keyof typeof FORMATS)[]} formats Those that its record comes in.
 */
export function resultsPanel(tournament, formats) {
  const problem = problemBox();
  // Not a plain link, which could not say why a damaged record is refused.
  const buttons = formats.map((format) => {
    const [label, extension] = FORMATS[format];
    const save = () => download(`${tournament.route}/export?format=${format}`, `${tournament.id}.${extension}`);
    return h("button", { class: "download", onclick: attempt(problem, save) }, label);
  });
  const debrief =
    tournament.kind === "league"
      ? h("a", { class: "button", href: `/leagues/${tournament.id}/debrief`, target: "_blank" }, "Debrief ↗")
      : h("button", { onclick: attempt(problem, () => showPairs(tournament.route)) }, "Debrief…");
  return panel(
    "results",
    ["Results", debrief],
    gradeButtons(tournament),
    h("p", { class: "hint" }, "The record of every round, under display names only:"),
    h("div", { class: "buttons" }, ...buttons),
    problem,
    keepHint(),
  );
}
