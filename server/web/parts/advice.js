// Why a player wins or loses, and what to try next, in the server's own sentences.
import { LONG_LIMIT_MS, call, messageOf } from "../lib/api.js";
import { fill, h, panel, setText } from "../lib/dom.js";
import { t } from "../lib/locale.js";

/** @import { Tournament } from "../lib/feed.js" */

/**
 * What advice rests on.
 * @typedef {object} Basis
 * @property {unknown} results Anything that changes with her results.
 * @property {unknown} [bot] Anything that changes when another version of her bot plays.
 */

export class Advice {
  #lines = h("div", { class: "stack", "aria-live": "polite" });
  #age = h("p", { class: "hint", hidden: true }, t("More has been played since this was worked out."));
  #button = h("button", { class: "small", onclick: () => this.#load() }, t("Work it out"));
  element = panel("advice", [t("What to try next"), this.#button], this.#lines, this.#age);
  /** @type {Basis} */
  #basis = { results: null };
  /** @type {Basis | null} The basis when the page last asked. */
  #asked = null;
  #hasFailed = false;
  #isAutomatic = false;
  #tournament;
  #seat;

  /**
   * @param {Tournament} tournament
   * @param {number} seat
   */
  constructor(tournament, seat) {
    this.#tournament = tournament;
    this.#seat = seat;
    this.element.hidden = true;
  }

  get wasAskedFor() {
    return this.#asked !== null;
  }

  /**
   * @param {Basis} basis
   * @param {boolean} isAutomatic Whether to ask without her pressing the button. Each answer about a league takes the
   *   server a pass over every round, so that is for a league that has finished.
   */
  update(basis, isAutomatic) {
    this.#basis = basis;
    this.#isAutomatic = isAutomatic;
    const isOfAnotherBot = this.#asked !== null && this.#asked.bot !== basis.bot;
    if (isOfAnotherBot) fill(this.#lines);
    if (isOfAnotherBot || (isAutomatic && this.#asked?.results !== basis.results)) this.#load();
    this.#render();
  }

  async #load() {
    const { kind, id } = this.#tournament;
    const asked = { ...this.#basis };
    this.#asked = asked;
    this.#button.disabled = true;
    if (!this.#lines.hasChildNodes()) fill(this.#lines, h("p", { class: "hint" }, t("Working it out…")));
    const route = /** @type {const} */ (`GET /v1/${kind}s/{id}/players/{seat}/debrief`);
    try {
      const { lines } = await call(route, { id, seat: this.#seat }, { limitMs: LONG_LIMIT_MS });
      if (asked !== this.#asked) return;
      const nextStep = lines.pop();
      fill(this.#lines, ...lines.map((line) => h("p", {}, line)), h("p", {}, h("strong", {}, nextStep)));
      this.#hasFailed = false;
    } catch (error) {
      if (asked !== this.#asked) return;
      fill(this.#lines, h("p", { class: "problem" }, messageOf(error)));
      this.#hasFailed = true;
    }
    setText(this.#button, this.#hasFailed ? t("Try again") : t("Update"));
    this.#button.disabled = false;
    this.#render();
  }

  #render() {
    this.#button.hidden = this.#isAutomatic && !this.#hasFailed;
    this.#age.hidden = this.#asked === null || this.#asked.results === this.#basis.results || this.#hasFailed;
  }
}
