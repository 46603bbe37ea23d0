// The grades, and the record that anyone can check.
import { h, panel } from "../../lib/dom.js";
import { attempt, problemBox } from "../../lib/forms.js";
import { t } from "../../lib/locale.js";
import { keepHint } from "../../parts/starters.js";
import { gradeButtons } from "./marks.js";
import { showPairs } from "./pairs.js";
import { download } from "./session.js";

/** @import { Tournament } from "../../lib/feed.js" */

const FORMATS = {
  jsonl: { label: "JSON Lines", extension: "jsonl" },
  csv: { label: "CSV", extension: "csv" },
  classic: { label: t("Classic table"), extension: "txt" },
};

/** @typedef {keyof typeof FORMATS} Format */

/**
 * @param {Tournament} tournament
 * @param {Format[]} formats Those that its record comes in.
 */
export function resultsPanel(tournament, formats) {
  const { kind, id } = tournament;
  const problem = problemBox();
  // A plain link could not say why a damaged record is refused.
  const buttons = formats.map((format) => {
    const { label, extension } = FORMATS[format];
    const save = () => download(`${id}.${extension}`, `GET /v1/${kind}s/{id}/export`, { id, format });
    return h("button", { class: "download", onclick: attempt(problem, save) }, label);
  });
  const debrief =
    kind === "league"
      ? h("a", { class: "button", href: `/leagues/${id}/debrief`, target: "_blank" }, t("Debrief ↗"))
      : h("button", { onclick: attempt(problem, () => showPairs(id)) }, t("Debrief…"));
  return panel(
    "results",
    [t("Results"), debrief],
    gradeButtons(tournament),
    h("p", { class: "hint" }, t("The record of every round, under display names only:")),
    h("div", { class: "buttons" }, ...buttons),
    problem,
    keepHint(),
  );
}
