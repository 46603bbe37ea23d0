// The room before a league or a contest starts, and while people answer its first round.
import { call } from "../lib/api.js";
import { arrange, h, panel, refill, setText } from "../lib/dom.js";
import { plain } from "../lib/format.js";
import { attempt, problemBox } from "../lib/forms.js";
import { list, t } from "../lib/locale.js";
import { organiserToken } from "../lib/tokens.js";

/** @import { AnyFeed, FeedRow, Tournament } from "../lib/feed.js" */

/**
 * What the lobbies of a league and of a contest do not share.
 * @typedef {object} Room
 * @property {string} rules
 * @property {string} settings
 * @property {() => HTMLElement} join
 * @property {string | null} automaticStart How it starts by itself, if it does.
 * @property {Element} [control] Stands in place of the button that starts it.
 * @property {Answers} [answers] While a round is open, the list shows who has answered, and not who is connected.
 */

/** @typedef {{ seats: number[], title: string }} Answers */

/** In rem. The back of a room cannot read less than the last. */
const NAME_SIZES = [1.8, 1.45, 1.2, 1];
/** So many of those who have just come stand first, so that each sees her own name arrive. */
const NEWEST = 8;

export class Lobby {
  #join = h("section", { class: "panel" });
  #count = h("span");
  #start = h("div", { class: "start" });
  #names = h("ul", { class: "names", tabindex: 0, "aria-label": t("Players") });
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
  /** @type {Set<number> | null} The seats that have answered, while a round is open. */
  #answered = null;

  constructor() {
    new ResizeObserver(() => this.#fitNames()).observe(this.element);
  }

  /**
   * @param {AnyFeed} feed
   * @param {Room} room
   */
  update(feed, { rules, settings, join, automaticStart, control, answers }) {
    const isLive = feed.link === "live";
    const players = feed.ranked;
    // A server that was restarted may have another address.
    refill(this.#join, [feed.info?.uid, feed.connections], () => [join()]);
    this.#join.classList.toggle("stale", !isLive);
    refill(this.#start, [automaticStart, Boolean(control)], () =>
      control ? [control] : startControls(feed, automaticStart),
    );
    setText(this.#rules, rules);
    setText(this.#settings, settings);
    const people = players.filter((row) => !row.builtin);
    const unknown = t(["{count} player", "{count} players"], { count: people.length });
    setText(this.#count, answers?.title ?? (isLive ? headCount(people) : unknown));
    this.#answered = answers ? new Set(answers.seats) : null;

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
    const here = new Map(people.filter((row) => this.#isIn(row)).map((row) => [row.seat, row]));
    this.#arrivals = new Set([...this.#arrivals, ...here.keys()].filter((seat) => here.has(seat)));
    const newestFirst = [...this.#arrivals].reverse().flatMap((seat) => here.get(seat) ?? []);
    const missing = people.filter((row) => !this.#isIn(row)).reverse();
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
    setText(this.#more, this.#othersLine(this.#players.slice(shown)));
    this.#more.hidden = false;
  }

  /** @param {FeedRow} row */
  #chip(row) {
    const chip = this.#chips.get(row.seat) ?? h("li");
    chip.classList.toggle("away", !this.#isIn(row));
    refill(chip, [row.name, row.status], () => [
      h("bdi", {}, plain(row.name)),
      row.builtin && h("span", { class: "tag" }, t("built-in")),
      row.status === "offline" && h("span", { class: "unseen" }, " ", t("(not connected)")),
    ]);
    return chip;
  }

  /** @param {FeedRow} row */
  #isIn(row) {
    return this.#answered?.has(row.seat) ?? isHere(row);
  }

  /** @param {FeedRow[]} others Those whose names have no room. */
  #othersLine(others) {
    const bots = others.filter((row) => row.builtin).length;
    const here = others.filter((row) => !row.builtin && this.#isIn(row)).length;
    const missing = others.length - bots - here;
    const counts = [];
    if (missing) counts.push(t("{count} more missing", { count: missing }));
    if (here && this.#answered) counts.push(t("{count} more who have answered", { count: here }));
    else if (here) counts.push(t("{count} more connected", { count: here }));
    if (bots) counts.push(t(["{count} built-in bot", "{count} built-in bots"], { count: bots }));
    return t("and {others}", { others: list(counts) });
  }
}

/** @param {FeedRow} row */
function isHere(row) {
  return row.status === "online";
}

/** @param {FeedRow[]} people */
function headCount(people) {
  if (!people.length) return t("Nobody is here yet");
  const here = people.filter(isHere).length;
  const count = people.length;
  return here < count
    ? t(["{here} of {count} player connected", "{here} of {count} players connected"], { here, count })
    : t(["{count} player connected", "{count} players connected"], { count });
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
      : !token && h("a", { class: "hint", href: `/organiser?${kind}=${id}` }, t("The organiser starts it")),
    token && h("button", { class: "primary", onclick: start }, t("Start")),
    problem,
  ];
}
