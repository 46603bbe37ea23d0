// A player's rounds, a page at a time. Anyone sees what was played; only she and the organiser see why one was missed.
import { call, hasCode, wrongToken } from "../lib/api.js";
import { h, panel, refill, scrollingTable } from "../lib/dom.js";
import { decimal, duration, plain, whole } from "../lib/format.js";
import { attempt, field, form, input, problemBox } from "../lib/forms.js";
import { allOf, t } from "../lib/locale.js";
import { explainRound } from "../lib/outcome.js";
import { awardOf, winnersOf } from "../lib/timeline.js";

/** @import { ChartPoint, Receipt } from "#api" */
/** @import { BoardRow } from "../lib/standings.js" */

const PAGE = 50;

/** @type {Record<string, string>} */
const MISSES = {
  late: `✗ ${t("Late.")}`,
  refused: `✗ ${t("Refused.")}`,
  passed: t("Passed."),
  silent: t("Connected, but sent nothing."),
  offline: t("Offline."),
};

/** @param {Receipt | undefined} receipt */
function whyMissed(receipt) {
  if (typeof receipt?.late_ms !== "number") return MISSES[receipt?.outcome ?? ""] ?? t("Did not play.");
  return `✗ ${t("Late: {time} after the round closed.", { time: duration(receipt.late_ms) })}`;
}

export class Receipts {
  #body = h("tbody");
  #problem = problemBox();
  #played = 0;
  #joinedAfter = 0;
  /** @type {Map<number, string>} */
  #names = new Map();
  /** @type {number | null} The round that the page shown follows; null for the latest. */
  #after = null;
  #id;
  #seat;
  #token;
  #tokenForm;

  /**
   * @param {string} id
   * @param {number} seat
   * @param {string | null} token One that may see why rounds were missed, if this browser has it.
   */
  constructor(id, seat, token) {
    this.#id = id;
    this.#seat = seat;
    this.#token = token;

    const box = input({ type: "password" });
    const unlock = async () => {
      await this.#load(box.value.trim()).catch(
        wrongToken(t("That token is neither this player’s nor the organiser’s.")),
      );
      this.#token = box.value.trim();
    };
    const hint = t("Only this player and the organiser can see why a round was missed.");
    this.#tokenForm = form(t("Show why"), unlock, field(t("Token"), box, hint));
    this.#tokenForm.hidden = true;

    const turns = [
      this.#turnButton(t("rounds|Latest"), Infinity),
      this.#turnButton(t("rounds|Newer"), PAGE),
      this.#turnButton(t("rounds|Older"), -PAGE),
      this.#turnButton(t("rounds|First"), -Infinity),
    ];
    this.element = panel(
      "receipts",
      [t("Receipts"), h("div", { class: "buttons" }, ...turns)],
      this.#problem,
      scrollingTable([`#${t("Round")}`, `#${t("numbers|Played")}`, `#${t("G")}`, t("What happened")], this.#body),
      this.#tokenForm,
    );
  }

  /**
   * @param {string} label
   * @param {number} rounds How far it turns.
   */
  #turnButton(label, rounds) {
    const onclick = attempt(this.#problem, () => {
      const after = Math.max(this.#joinedAfter, this.#pageStart + rounds);
      this.#after = after + PAGE >= this.#played ? null : after;
      return this.#load(this.#token);
    });
    return h("button", { class: "small", onclick }, label);
  }

  get #pageStart() {
    return this.#after ?? Math.max(this.#joinedAfter, this.#played - PAGE);
  }

  /**
   * @param {number} played
   * @param {BoardRow[]} standings
   */
  async refresh(played, standings) {
    this.#played = played;
    this.#names = new Map(standings.map((row) => [row.seat, row.name]));
    this.#joinedAfter = standings.find((row) => row.seat === this.#seat)?.joinedAfter ?? 0;
    try {
      await this.#load(this.#token);
    } catch (error) {
      if (!hasCode(error, "unauthorized")) throw error;
      this.#token = null;
      await this.#load(null);
    }
  }

  /** @param {string | null} token */
  async #load(token) {
    const start = this.#pageStart;
    const page = { id: this.#id, seat: this.#seat, after: start, limit: PAGE };
    const { marks: rounds } = await call("GET /v1/leagues/{id}/marks", page);
    const own = token ? await call("GET /v1/leagues/{id}/players/{seat}/receipts", page, { token }) : null;
    const receipts = new Map(own?.receipts.map((receipt) => [receipt.round, receipt]));
    this.#tokenForm.hidden = Boolean(token);
    // She has turned the page meanwhile.
    if (start !== this.#pageStart) return;
    refill(this.#body, [rounds, own, [...this.#names.values()].sort()], () =>
      rounds.map((closed) => this.#row(closed, receipts.get(closed.round))).reverse(),
    );
  }

  /**
   * @param {ChartPoint} closed
   * @param {Receipt | undefined} receipt
   */
  #row(closed, receipt) {
    const { round, g, numbers } = closed;
    const { points = 0, won = false, lost = false } = awardOf(closed, this.#seat) ?? {};
    const winners = winnersOf(closed).map((seat) => this.#names.get(seat) ?? "");
    const story = numbers ? explainRound({ numbers, g, points, won, lost, winners }) : whyMissed(receipt);
    const figures = [
      h("a", { href: `/leagues/${this.#id}/replay?round=${round}` }, whole(round)),
      numbers ? allOf(numbers.map((number) => decimal(number, 6))) : "–",
      decimal(g, 6),
    ];
    return h(
      "tr",
      { class: won && "won" },
      ...figures.map((figure) => h("td", { class: "number" }, figure)),
      h(
        "td",
        {},
        story,
        receipt?.reason &&
          h("small", {}, " ", t("The server refused a number: {reason}", { reason: plain(receipt.reason) })),
      ),
    );
  }
}
