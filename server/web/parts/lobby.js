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

/** In rem. The back of a room cannot read less than the last. */
const NAME_SIZES = [1.8, 1.45, 1.2, 1];
/** So many of those who have just come stand first, so that each sees her own name arrive. */
const NEWEST = 8;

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
  #more = h("li", { class: "more" });
  /** @type {Set<number>} The seats that are here, in the order in which they came. */
  #arrivals = new Set();
  /** @type {FeedRow[]} In the order of the list. */
  #players = [];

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

    this.#players = this.#inOrder(players);
    this.#chips = new Map(this.#players.map((row) => [row.seat, this.#chip(row)]));
    arrange(this.#names, [...this.#chips.values(), this.#more]);
    this.#fitNames();
  }

  /**
   * The newest come first, then the missing, then the others who are here, and then built-in bots.
   * @param {FeedRow[]} players
   */
  #inOrder(players) {
    const people = players.filter((row) => !row.builtin).sort((a, b) => a.seat - b.seat);
    const here = new Map(people.filter(isHere).map((row) => [row.seat, row]));
    this.#arrivals = new Set([...this.#arrivals, ...here.keys()].filter((seat) => here.has(seat)));
    const newestFirst = [...this.#arrivals].reverse().flatMap((seat) => here.get(seat) ?? []);
    const missing = people.filter((row) => !isHere(row)).reverse();
    const bots = players.filter((row) => row.builtin);
    return [...newestFirst.slice(0, NEWEST), ...missing, ...newestFirst.slice(NEWEST), ...bots];
  }

  /** Takes the largest type in which every name is on the screen. If there is none, it counts the last names instead. */
  #fitNames() {
    const list = this.#names;
    const chips = [...this.#chips.values()];
    for (const chip of chips) chip.hidden = false;
    this.#more.hidden = true;
    for (const size of NAME_SIZES) {
      list.style.fontSize = `min(${size}rem, 5vw)`;
      if (list.scrollHeight <= list.clientHeight + 1) return;
    }
    // The last line is left for the count.
    const shown = chips.filter((chip) => chip.offsetTop + 2.3 * chip.offsetHeight <= list.clientHeight).length;
    for (const chip of chips.slice(shown)) chip.hidden = true;
    setText(this.#more, othersLine(this.#players.slice(shown)));
    this.#more.hidden = false;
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

/** @param {FeedRow[]} others Those whose names have no room. */
function othersLine(others) {
  const bots = others.filter((row) => row.builtin).length;
  const here = others.filter((row) => !row.builtin && isHere(row)).length;
  const missing = others.length - bots - here;
  const counts = [
    missing > 0 && `${whole(missing)} more missing`,
    here > 0 && `${whole(here)} more connected`,
    bots > 0 && count(bots, "built-in bot"),
  ];
  return `and ${counts.filter(Boolean).join(", ")}`;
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
