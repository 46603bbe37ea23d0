// The room before a league or a contest starts.
import { call } from "../lib/api.js";
import { arrange, h, panel, refill, setText } from "../lib/dom.js";
import { count, plain, whole } from "../lib/format.js";
import { attempt, problemBox } from "../lib/forms.js";
import { organiserToken } from "../lib/tokens.js";

/** @import { Child } from "../lib/dom.js" */

/** @typedef {Pick<import("../lib/types.js").Standing, "seat" | "name" | "builtin" | "status">} Player */

/**
 * @typedef {object} Room
 * @property {unknown} key When it changes, `join` and `start` are called again. A restarted server may have a new address.
 * @property {boolean} isLive Whether the server answers.
 * @property {Player[]} players
 * @property {string} rules
 * @property {string} settings
 * @property {() => HTMLElement} join
 * @property {() => Child[]} start
 */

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

  /** @param {Room} room */
  update({ key, isLive, players, rules, settings, join, start }) {
    refill(this.#join, key, () => [join()]);
    this.#join.classList.toggle("stale", !isLive);
    refill(this.#start, key, start);
    setText(this.#rules, rules);
    setText(this.#settings, settings);
    const people = players.filter((row) => !row.builtin);
    setText(this.#count, isLive ? headCount(people) : count(people.length, "player"));

    // The newest first, so that each sees their own name arrive however long the list is.
    const place = (/** @type {Player} */ row) => (row.builtin ? 2 : Number(!isHere(row)));
    const sorted = [...players].sort((a, b) => place(a) - place(b) || b.seat - a.seat);
    this.#chips = new Map(sorted.map((row) => [row.seat, this.#chip(row)]));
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

  /** @param {Player} row */
  #chip(row) {
    const chip = this.#chips.get(row.seat) ?? h("li");
    chip.classList.toggle("away", !isHere(row));
    refill(chip, [row.name, row.status], () => [
      h("bdi", {}, plain(row.name)),
      row.builtin && h("span", { class: "tag" }, "built-in"),
      row.status === "offline" && h("span", { class: "unseen" }, " (not connected)"),
    ]);
    return chip;
  }
}

/** @param {Player} row */
function isHere(row) {
  return row.status === "online";
}

/** @param {Player[]} people */
function headCount(people) {
  if (!people.length) return "Nobody is here yet";
  const here = people.filter(isHere).length;
  return `${here < people.length ? `${whole(here)} of ` : ""}${count(people.length, "player")} connected`;
}

/**
 * @param {string} route Of the league or contest.
 * @param {string} organiserPage
 * @param {string | null | undefined} automatic How it starts by itself, if it does.
 */
export function startControls(route, organiserPage, automatic) {
  const token = organiserToken.get();
  const problem = problemBox();
  const start = attempt(problem, () => call("POST", `${route}/start`, { token }));
  return [
    automatic
      ? h("span", { class: "hint" }, automatic)
      : !token && h("a", { class: "hint", href: organiserPage }, "The organiser starts it"),
    token && h("button", { class: "primary", onclick: start }, "Start"),
    problem,
  ];
}
