// What the server did with each of a player's rounds. Only that player and the organiser may see it.
import { call, hasCode, leagueRoute, wrongToken } from "../lib/api.js";
import { fill, h, panel, refill, table } from "../lib/dom.js";
import { duration, plain, whole } from "../lib/format.js";
import { attempt, field, form, input, problemBox } from "../lib/forms.js";

/** @typedef {{ round: number, outcome: string, late_ms?: number, reason?: string }} Receipt */

const PAGE = 50;

/** @type {Record<string, string>} */
const OUTCOMES = {
  played: "✓ played",
  late: "✗ late",
  refused: "✗ refused",
  passed: "– passed",
  silent: "– connected, but sent nothing",
  offline: "– offline",
};

export class Receipts {
  #content = h("div");
  element = panel("receipts", ["Receipts"], this.#content);
  #body = h("tbody");
  #problem = problemBox();
  #route;
  #token;
  #played = 0;
  /** @type {number | null} The round that the page shown follows; null for the latest. */
  #after = null;

  /**
   * @param {string} id
   * @param {number} seat
   * @param {string | null} token One that may see them, if this browser has it.
   */
  constructor(id, seat, token) {
    this.#route = `${leagueRoute(id)}/players/${seat}/receipts`;
    this.#token = token;
    if (token) this.#showTable();
    else this.#askForToken();
  }

  /** @param {number} played */
  async refresh(played) {
    this.#played = played;
    if (!this.#token || this.#after !== null) return;
    try {
      await this.#load(this.#token);
    } catch (error) {
      if (!hasCode(error, "unauthorized")) throw error;
      this.#askForToken();
    }
  }

  #askForToken() {
    this.#token = null;
    const token = input({ type: "password" });
    const unlock = async () => {
      await this.#load(token.value.trim()).catch(
        wrongToken("That token is neither this player’s nor the organiser’s."),
      );
      this.#token = token.value.trim();
      this.#showTable();
    };
    fill(
      this.#content,
      form(
        "Show receipts",
        unlock,
        field("Token", token, "Receipts say why a round was missed. They are for this player and the organiser."),
      ),
    );
  }

  #showTable() {
    const turn = (/** @type {string} */ label, /** @type {() => number} */ target) => {
      const onclick = attempt(this.#problem, () => {
        const after = Math.max(0, target());
        this.#after = after + PAGE >= this.#played ? null : after;
        return this.#load(this.#token);
      });
      return h("button", { class: "small", onclick }, label);
    };
    const current = () => this.#after ?? this.#played - PAGE;
    const buttons = h(
      "div",
      { class: "buttons" },
      turn("Latest", () => Infinity),
      turn("Newer", () => current() + PAGE),
      turn("Older", () => current() - PAGE),
      turn("First", () => 0),
    );
    fill(
      this.#content,
      h("div", { class: "scroller", tabindex: 0 }, table(["#Round", "Outcome", "Why"], this.#body)),
      buttons,
      this.#problem,
    );
  }

  /** @param {string | null} token */
  async #load(token) {
    /** @type {{ receipts: Receipt[] }} */
    const { receipts } = await call(
      "GET",
      `${this.#route}?limit=${PAGE}${this.#after === null ? "" : `&after=${this.#after}`}`,
      { token },
    );
    refill(this.#body, receipts, () =>
      [...receipts]
        .sort((a, b) => b.round - a.round)
        .map(({ round, outcome, late_ms, reason }) => {
          const why = late_ms === undefined ? plain(reason ?? "") : `${duration(late_ms)} after the round closed`;
          return h(
            "tr",
            {},
            h("td", { class: "number" }, whole(round)),
            h("td", {}, OUTCOMES[outcome] ?? outcome),
            h("td", {}, why),
          );
        }),
    );
  }
}
