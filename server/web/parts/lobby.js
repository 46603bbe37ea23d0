// The room before a league or a contest starts.
import { call } from "../lib/api.js";
import { arrange, h, panel, refill, setText } from "../lib/dom.js";
import { count, plain, whole } from "../lib/format.js";
import { attempt, problemBox } from "../lib/forms.js";
import { organiserToken } from "../lib/tokens.js";

/** @import { AnyFeed, FeedRow, Tournament } from "../lib/feed.js" */

/**
 * What the lobbies of a league and of a contest do not share.
 * @typedef {object} Room
 * @property {string} rules
 * @property {string} settings
 * @property {() => HTMLElement} join
 * @property {string | null} automaticStart How it starts by itself, if it does.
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

  /**
   * @param {AnyFeed} feed
   * @param {Room} room
   */
  update(feed, { rules, settings, join, automaticStart }) {
    const isLive = feed.link === "live";
    const players = feed.ranked;
    // A server that was restarted may have another address.
    refill(this.#join, [feed.info?.uid, feed.connections], () => [join()]);
    this.#join.classList.toggle("stale", !isLive);
    refill(this.#start, [automaticStart], () => startControls(feed, automaticStart));
    setText(this.#rules, rules);
    setText(this.#settings, settings);
    const people = players.filter((row) => !row.builtin);
    setText(this.#count, isLive ? headCount(people) : count(people.length, "player"));

    // The newest first, so that each sees their own name arrive however long the list is.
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

  /** @param {FeedRow} row */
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

/** @param {FeedRow} row */
function isHere(row) {
  return row.status === "online";
}

/** @param {FeedRow[]} people */
function headCount(people) {
  if (!people.length) return "Nobody is here yet";
  const here = people.filter(isHere).length;
  return `${here < people.length ? `${whole(here)} of ` : ""}${count(people.length, "player")} connected`;
}

/**
 * Where a name stands: those who are here come first, then the absent, then built-in bots.
 * @param {FeedRow} row
 */
function place(row) {
  if (row.builtin) return 2;
  return isHere(row) ? 0 : 1;
}

/**
 * @param {Tournament} tournament
 * @param {string | null} automatic How it starts by itself, if it does.
 */
function startControls({ kind, id }, automatic) {
  const token = organiserToken.get();
  const problem = problemBox();
  const start = attempt(problem, () => call(`POST /v1/${kind}s/{id}/start`, { id }, { token }));
  return [
    automatic
      ? h("span", { class: "hint" }, automatic)
      : !token && h("a", { class: "hint", href: `/organiser?${kind}=${id}` }, "The organiser starts it"),
    token && h("button", { class: "primary", onclick: start }, "Start"),
    problem,
  ];
}
