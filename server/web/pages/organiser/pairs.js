// The pairs of a contest in which one player was ready for the other's spikes.
import { h } from "../../lib/dom.js";
import { isolated, plain } from "../../lib/format.js";
import { dialog } from "../../lib/forms.js";
import { allOf, list, t, tParts } from "../../lib/locale.js";
import { order } from "./session.js";

/** @import { Pair } from "#api" */

/** @param {string} id The contest. */
export async function showPairs(id) {
  const { played, pairs, skilled } = await order("GET /v1/contests/{id}/debrief", { id }, undefined, { long: true });
  const advice = t(
    "This is evidence for you to weigh, and changes no score. If two did agree, excuse both from the heats that they shared.",
  );
  const none = played
    ? t(
        [
          "In {count} heat, no two players seem to have agreed on spikes.",
          "In {count} heats, no two players seem to have agreed on spikes.",
        ],
        { count: played },
      )
    : t("No heat has closed yet.");
  dialog(
    t("Who was ready for whose spikes"),
    h(
      "p",
      {},
      t("A spike is a number far above the crowd, which moves G. Whoever knows of it beforehand can win the round."),
    ),
    h("p", {}, pairs.length ? advice : none),
    ...pairs.map(pairSection),
    skilled.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, t("Skill: those who learnt a rhythm that anyone could see")),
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
    const linked = h("span", {}, ...links.flatMap((link) => [", ", link]).slice(1));
    return h(
      "p",
      {},
      ...tParts("Heat {heat}: {finding} See rounds {rounds}.", { heat, finding: plain(sentence), rounds: linked }),
    );
  });
  return h(
    "section",
    {},
    h("h3", {}, allOf([isolated(name), isolated(spiker_name)])),
    h("p", { class: "hint" }, t("Heats that they shared: {heats}", { heats: list(met.map(String)) })),
    ...lines,
  );
}
