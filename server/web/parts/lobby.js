// The room before the first round.
import { call, leagueRoute } from "../lib/api.js";
import { arrange, h, panel, refill, setText } from "../lib/dom.js";
import { rules, settingsLine } from "../lib/explain.js";
import { count, plain, whole } from "../lib/format.js";
import { attempt, problemBox } from "../lib/forms.js";
import { organiserToken } from "../lib/tokens.js";
import { joinInstructions } from "./join.js";

/** @import { League, Standing } from "../lib/types.js" */

const NAME_SIZES = [1.8, 1.45, 1.2, 1, 0.85, 0.72, 0.62];

export class Lobby {
  #join = h("section", { class: "panel" });
  #count = h("span");
  #start = h("div", { class: "start" });
  #names = h("ul", { class: "names", tabindex: 0, "aria-label": "Players" });
  #rules = h("p", { class: "rules" });
  #settings = h("footer");
  element = h(
    "div",
    { class: "lobby" },
    this.#join,
    panel("arrivals", [this.#count, this.#start], this.#names, this.#rules, this.#settings),
  );

  /** @type {Map<number, HTMLElement>} */
  #chips = new Map();

  constructor() {
    new ResizeObserver(() => this.#fitNames()).observe(this.element);
  }

  /**
   * @param {League} league
   * @param {Standing[]} standings
   */
  update(league, standings) {
    refill(this.#join, league.uid, () => [joinInstructions(league)]);
    refill(this.#start, league.uid, () => startControls(league));
    setText(this.#rules, rules(league));
    setText(this.#settings, settingsLine(league));

    // The newest first, so that each sees their own name arrive however long the list is.
    const players = standings
      .filter((row) => row.status !== "removed")
      .sort((a, b) => Number(isHere(b)) - Number(isHere(a)) || b.seat - a.seat);
    const here = players.filter(isHere).length;
    const all = count(players.length, "player");
    setText(
      this.#count,
      !players.length
        ? "Nobody is here yet"
        : here < players.length
          ? `${whole(here)} of ${all} connected`
          : `${all} connected`,
    );
    this.#chips = new Map(players.map((row) => [row.seat, this.#chip(row)]));
    arrange(this.#names, [...this.#chips.values()]);
    this.#fitNames();
  }

  /** Takes the largest type in which every name is on the screen. */
  #fitNames() {
    const list = this.#names;
    for (const size of NAME_SIZES) {
      list.style.fontSize = `min(${size}rem, 5vw)`;
      if (list.scrollHeight <= list.clientHeight + 1) break;
    }
  }

  /** @param {Standing} row */
  #chip(row) {
    const chip = this.#chips.get(row.seat) ?? h("li");
    chip.classList.toggle("away", !isHere(row));
    refill(chip, [row.name, row.status], () => [
      h("bdi", {}, plain(row.name)),
      row.builtin && h("span", { class: "tag" }, "built-in"),
      !isHere(row) && h("span", { class: "unseen" }, " (not connected)"),
    ]);
    return chip;
  }
}

/** @param {Standing} row */
function isHere(row) {
  return row.status === "online";
}

/** @param {League} league */
function startControls({ id, start_when_players }) {
  const token = organiserToken.get();
  const problem = problemBox();
  const start = attempt(problem, () => call("POST", `${leagueRoute(id)}/start`, { token }));
  return [
    start_when_players
      ? h("span", { class: "hint" }, `Starts once ${whole(start_when_players)} have joined`)
      : !token && h("a", { class: "hint", href: `/organiser?league=${id}` }, "The organiser starts it"),
    token && h("button", { class: "primary", onclick: start }, "Start"),
    problem,
  ];
}
