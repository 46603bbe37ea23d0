// The first three places of a finished contest.
import { h } from "../lib/dom.js";
import { meanScore, nameList } from "../lib/format.js";
import { t } from "../lib/locale.js";

/** @import { ContestRow } from "../lib/contest-feed.js" */

/** @param {ContestRow[]} rows */
function names(rows) {
  const all = rows.map((row) => row.name);
  return nameList(all, all.length > 3 ? 2 : 3);
}

/** @param {ContestRow[]} standings Best first. */
export function podium(standings) {
  if (!standings.length) return [h("h2", {}, t("No heat was played, so nobody is ranked."))];
  const places = [1, 2, 3].map((rank) => standings.filter((row) => row.rank === rank)).filter((rows) => rows.length);
  const steps = places.map((rows) =>
    h(
      "li",
      { "data-rank": rows[0].rank },
      h("strong", {}, names(rows)),
      h("span", {}, t("{score} points a heat", { score: meanScore(rows[0].score) })),
      h("div", { class: "step" }, rows[0].rank),
    ),
  );
  const next = standings[places[0].length];
  const isClose = next && places[0].at(-1)?.tied_with_next;
  return [
    h("h2", {}, t("The podium")),
    h("ol", { class: "podium" }, ...steps),
    isClose &&
      h("p", { class: "hint" }, t("The lead over {next} is small enough to be luck.", { next: names([next]) })),
  ];
}
