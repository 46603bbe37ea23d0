// The groups of a contest's present heat, each with its leaders.
import { arrange, h, panel, refill, setText } from "../lib/dom.js";
import { plain, whole } from "../lib/format.js";
import { t } from "../lib/locale.js";
import { stateInWords } from "../lib/shell.js";
import { withoutRemoved } from "../lib/standings.js";

/** @import { LatestGroups, LiveGroup } from "#api" */

/** How a projector holds this many groups: in columns, with this many lines in each group. */
const LAYOUTS = [
  { most: 2, columns: 2, lines: 14 },
  { most: 4, columns: 2, lines: 8 },
  { most: 6, columns: 2, lines: 5 },
  { most: Infinity, columns: 3, lines: 3 },
];

export class Groups {
  #title = h("span");
  #more = h("span", { class: "hint" });
  #grid = h("div", { class: "groups" });
  element = panel("heat", [this.#title, this.#more], this.#grid);
  /** @type {Map<string, ReturnType<typeof groupCard>>} */
  #cards = new Map();

  /** @param {LatestGroups} heat */
  update({ heat, groups, more }) {
    const isOver = groups.length > 0 && groups.every(({ league }) => league.state === "finished");
    if (!heat) setText(this.#title, t("The first heat is about to be dealt"));
    else setText(this.#title, isOver ? t("Heat {heat} is over", { heat }) : t("Heat {heat}", { heat }));
    setText(this.#more, more ? t(["and {count} more group", "and {count} more groups"], { count: more }) : "");
    const { columns, lines } = LAYOUTS.find(({ most }) => groups.length <= most) ?? LAYOUTS[0];
    this.#grid.style.setProperty("--columns", String(Math.min(columns, groups.length)));
    this.#cards = new Map(
      groups.map((group) => [group.league.id, this.#cards.get(group.league.id) ?? groupCard(group)]),
    );
    for (const group of groups) this.#cards.get(group.league.id)?.update(group, lines);
    arrange(
      this.#grid,
      [...this.#cards.values()].map((card) => card.element),
    );
  }
}

/** @param {LiveGroup} group */
function groupCard({ league, number }) {
  const round = h("span", { class: "hint" });
  const bar = h("progress", { "aria-label": t("Rounds played") });
  const list = h("ol");
  const header = h("header", {}, h("a", { href: `/leagues/${league.id}` }, t("Group {number}", { number })), round);
  return {
    element: h("section", { class: "group" }, header, bar, list),
    /**
     * @param {LiveGroup} group
     * @param {number} lines
     */
    update({ league: { state, played, rounds }, rankings, you }, lines) {
      setText(round, state === "running" ? t("rounds|{played} of {rounds}", { played, rounds }) : stateInWords(state));
      bar.value = played / rounds;
      const ranked = withoutRemoved(rankings);
      const shown = ranked.slice(0, lines);
      const own = ranked.find((row) => row.seat === you);
      if (own && !shown.includes(own)) shown.splice(-1, 1, own);
      list.style.setProperty("--lines", String(shown.length));
      refill(list, shown, () =>
        shown.map((row) =>
          h(
            "li",
            { class: row === own ? "own" : row.builtin && "built-in" },
            h("span", { class: "rank" }, row.rank),
            h("bdi", {}, plain(row.name)),
            h("b", {}, whole(row.score)),
          ),
        ),
      );
    },
  };
}
