// The pairs of a contest in which one player was ready for the other's spikes.
import { h } from "../../lib/dom.js";
import { count, isolated, plain } from "../../lib/format.js";
import { dialog } from "../../lib/forms.js";
import { order } from "./session.js";

/** @typedef {{ id: string, heat: number, sentence: string }} Evidence */
/** @typedef {{ name: string, spiker_name: string, met: number[], leagues: Evidence[] }} Pair */

/** @param {string} contestRoute */
export async function showPairs(contestRoute) {
  /** @type {{ played: number, pairs: Pair[], skilled: Pair[] }} */
  const { played, pairs, skilled } = await order("GET", `${contestRoute}/debrief`, undefined, { long: true });
  const advice =
    "This is evidence for you to weigh, and changes no score. If two did agree, excuse both from the heats that they shared.";
  dialog(
    "Who was ready for whose spikes",
    h(
      "p",
      {},
      "A spike is a number far above the crowd, which moves G. Whoever knows of it beforehand can win the round.",
    ),
    h("p", {}, pairs.length ? advice : `In ${count(played, "heat")}, nobody was ready for spikes that had no rhythm.`),
    ...pairs.map(pairSection),
    skilled.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, "Skill: those who learnt a rhythm that anyone could see"),
        h("div", { class: "stack" }, ...skilled.map(pairSection)),
      ),
  ).classList.add("wide");
}

/** @param {Pair} pair */
function pairSection({ name, spiker_name, met, leagues }) {
  const lines = leagues.map(({ id, heat, sentence }) =>
    h("p", {}, h("a", { href: `/leagues/${id}/replay`, target: "_blank" }, `Heat ${heat}`), `: ${plain(sentence)}`),
  );
  return h(
    "section",
    {},
    h("h3", {}, `${isolated(name)} and ${isolated(spiker_name)}`),
    h("p", { class: "hint" }, `Heats that they shared: ${met.join(", ")}`),
    ...lines,
  );
}
