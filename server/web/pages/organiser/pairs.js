// The pairs of a contest in which one player was ready for the other's spikes.
import { h } from "../../lib/dom.js";
import { count, isolated, plain } from "../../lib/format.js";
import { dialog } from "../../lib/forms.js";
import { order } from "./session.js";

/** @import { Pair } from "#api" */

/** @param {string} id The contest. */
export async function showPairs(id) {
  const { played, pairs, skilled } = await order("GET /v1/contests/{id}/debrief", { id }, undefined, { long: true });
  const advice =
    "This is evidence for you to weigh, and changes no score. If two did agree, excuse both from the heats that they shared.";
  const none = played
    ? `In ${count(played, "heat")}, nobody was ready for spikes that had no rhythm.`
    : "No heat has closed yet.";
  dialog(
    "Who was ready for whose spikes",
    h(
      "p",
      {},
      "A spike is a number far above the crowd, which moves G. Whoever knows of it beforehand can win the round.",
    ),
    h("p", {}, pairs.length ? advice : none),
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
  const lines = leagues.map(({ id, heat, rounds, sentence }) => {
    const links = rounds.map((round) =>
      h("a", { href: `/leagues/${id}/replay?round=${round}`, target: "_blank" }, round),
    );
    return h(
      "p",
      {},
      `Heat ${heat}: ${plain(sentence)} See rounds `,
      ...links.flatMap((link) => [", ", link]).slice(1),
      ".",
    );
  });
  return h(
    "section",
    {},
    h("h3", {}, `${isolated(name)} and ${isolated(spiker_name)}`),
    h("p", { class: "hint" }, `Heats that they shared: ${met.join(", ")}`),
    ...lines,
  );
}
