// The rankings table of the board.
import { arrange, h, panel, refill, setText, table } from "../lib/dom.js";
import { meanScore, plain, splitLongName, whole } from "../lib/format.js";
import { list, t } from "../lib/locale.js";
import { statusInWords } from "../lib/shell.js";
import { PlayerFinder } from "./find.js";

/** @import { FeedRow } from "../lib/feed.js" */

/** @typedef {FeedRow & { rank: number, tied_with_next?: boolean, interval?: number[] | null }} Row A league’s has no `interval`. */

/** Rows are made as they are scrolled to, so 2000 players cost what 40 do. */
const ROWS_AT_A_TIME = 40;
const GLIDE_MS = 350;
/** A name with more letters than this is set in smaller type. */
const LONG_NAME = 16;

/** @param {string} name */
function nameParts(name) {
  const [start, lastWord] = splitLongName(name);
  return lastWord ? [h("span", { class: "cut" }, start), h("span", {}, ` ${lastWord}`)] : [name];
}

/** @param {string | undefined} href */
function makeRow(href) {
  const rank = h("td", { class: "rank" });
  const move = h("td", { class: "move" });
  const name = h("bdi");
  const tag = h("span", { class: "tag" });
  const range = h("span", { class: "tag range" });
  const bar = h("div", { class: "bar" });
  const tie = h("span", { class: "tie", role: "img", "aria-label": t("statistically tied with the next") }, "≈");
  const score = h("span");
  const player = h(
    "th",
    { scope: "row" },
    h("div", { class: "who" }, h(href ? "a" : "span", { href }, name), tag, range),
    bar,
  );
  const element = h("tr", {}, rank, move, player, h("td", { class: "number score" }, score, tie));
  return { element, rank, move, name, tag, range, bar, tie, score, index: -1 };
}

/**
 * @param {ReturnType<typeof makeRow>} row
 * @param {Row} standing
 * @param {{ low: number, high: number }} scale It holds every row's score and interval.
 */
function showScore({ score: figure, range, bar }, { score, interval }, { low, high }) {
  if (interval === undefined) {
    setText(figure, whole(score));
    bar.style.transform = `scaleX(${Math.max(0, score) / high})`;
    return;
  }
  setText(figure, meanScore(score));
  setText(range, interval ? t("{low} to {high}", { low: meanScore(interval[0]), high: meanScore(interval[1]) }) : "");
  bar.classList.add("interval");
  const places = { "--low": interval?.[0] ?? score, "--mean": score, "--high": interval?.[1] ?? score };
  for (const [name, value] of Object.entries(places))
    bar.style.setProperty(name, `${(100 * (value - low)) / (high - low)}%`);
}

export class Rankings {
  #body = h("tbody");
  #finder = new PlayerFinder(() => this.#render());
  #scroller = h(
    "div",
    { class: "scroller", tabindex: 0, onscroll: () => this.#grow() },
    table([t("Rank"), t("Movement"), t("Player"), `#${t("Score")}`], this.#body),
  );
  #legend = h("footer");

  /** @type {Map<number, ReturnType<typeof makeRow>>} */
  #rows = new Map();
  /** @type {Row[]} */
  #standings = [];
  /** @type {Map<number, number>} */
  #climbed = new Map();
  #limit = ROWS_AT_A_TIME;
  #lastGlide = 0;
  /** @type {number | undefined} */
  #you;
  #playerPages;

  /** @param {string | null} playerPages The address that a seat number completes, if players have pages. */
  constructor(playerPages, title = t("Rankings")) {
    this.element = panel("rankings", [title, this.#finder.element], this.#finder.miss, this.#scroller, this.#legend);
    this.#playerPages = playerPages;
  }

  /**
   * @param {Row[]} standings
   * @param {{ legend: string, climbed?: Map<number, number>, you?: number }} options `you` is the seat whose row is
   *   marked, and always in view.
   */
  update(standings, { legend, climbed = new Map(), you }) {
    this.#you = you;
    this.element.style.setProperty("--rows", String(standings.length));
    this.#standings = standings;
    this.#climbed = climbed;

    const hasTies = standings.some((row) => row.tied_with_next);
    setText(this.#legend, hasTies ? `${legend} · ≈ ${t("statistically tied")}` : legend);
    this.#render();
  }

  #grow() {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    if (scrollTop + 2 * clientHeight < scrollHeight || this.#limit >= this.#standings.length) return;
    this.#limit += ROWS_AT_A_TIME;
    this.#render();
  }

  #render() {
    const shown = this.#finder
      .filter(this.#standings)
      .filter((row, index) => index < this.#limit || row.seat === this.#you);
    const ends = this.#standings.flatMap((row) => row.interval ?? [row.score]);
    const scale = { low: Math.min(0, ...ends), high: Math.max(1, ...ends) };
    const rows = shown.map((standing, index) => {
      const row =
        this.#rows.get(standing.seat) ?? makeRow(this.#playerPages ? this.#playerPages + standing.seat : undefined);
      const climbed = this.#climbed.get(standing.seat) ?? 0;
      const status = standing.status ?? "online";
      setText(row.rank, String(standing.rank));
      setText(row.move, climbed ? `${climbed > 0 ? "▲" : "▼"}${Math.abs(climbed)}` : "");
      refill(row.name, standing.name, () => nameParts(plain(standing.name)));
      row.name.classList.toggle("long", standing.name.length > LONG_NAME);
      const isOwn = standing.seat === this.#you;
      const tags = [isOwn && t("you"), status !== "online" ? statusInWords(status) : standing.builtin && t("built-in")];
      setText(row.tag, list(tags.flatMap((tag) => tag || [])));
      row.element.classList.toggle("own", isOwn);
      row.move.classList.toggle("up", climbed > 0);
      row.tag.classList.toggle("away", status !== "online");
      row.element.classList.toggle("leader", standing.rank === 1 && standing.score > 0);
      showScore(row, standing, scale);
      row.tie.hidden = !standing.tied_with_next || this.#finder.query !== "" || index === shown.length - 1;
      return row;
    });
    this.#rows = new Map(rows.map((row, index) => [shown[index].seat, row]));
    arrange(
      this.#body,
      rows.map((row) => row.element),
    );
    this.#glide(rows);
  }

  /**
   * Slides rows to their new places, unless they change too often for the eye to follow.
   * @param {ReturnType<typeof makeRow>[]} rows
   */
  #glide(rows) {
    const now = performance.now();
    const calm = now - this.#lastGlide > GLIDE_MS && !matchMedia("(prefers-reduced-motion)").matches;
    rows.forEach((row, index) => {
      if (row.index >= 0 && row.index !== index) {
        this.#lastGlide = now;
        const transform = [`translateY(${(row.index - index) * 100}%)`, "none"];
        if (calm) row.element.animate({ transform }, { duration: GLIDE_MS, easing: "ease-out" });
      }
      row.index = index;
    });
  }
}
