// Why a player wins or loses, and what to try next, in the server's own sentences.
import { LONG_LIMIT_MS, call } from "../lib/api.js";
import { fill, h, panel } from "../lib/dom.js";

export class Advice {
  #lines = h("div", { class: "stack", "aria-live": "polite" });
  #button = h("button", { class: "small", onclick: () => this.#load() }, "Work it out");
  element = panel("advice", ["What to try next", this.#button], this.#lines);
  #route;
  #played = 0;
  /** How much had been played when it last asked. */
  #asked = 0;

  /** @param {string} playerRoute Such as `/v1/leagues/week-1/players/3`, or the same of a contest. */
  constructor(playerRoute) {
    this.#route = `${playerRoute}/debrief`;
    this.element.hidden = true;
  }

  /**
   * It asks by itself only once play is over, since each answer takes the server a pass over every round.
   * @param {number} played A league's rounds, or a contest's leagues.
   * @param {boolean} isOver
   */
  update(played, isOver) {
    this.#played = played;
    this.element.hidden = played === 0;
    if (isOver && this.#asked !== played) this.#load();
    this.#button.hidden = isOver && this.#lines.querySelector(".problem") === null;
  }

  async #load() {
    this.#asked = this.#played;
    this.#button.disabled = true;
    if (!this.#lines.hasChildNodes()) fill(this.#lines, h("p", { class: "hint" }, "Working it out…"));
    try {
      /** @type {{ lines: string[] }} */
      const { lines } = await call("GET", this.#route, { limitMs: LONG_LIMIT_MS });
      const next = lines.pop();
      fill(this.#lines, ...lines.map((line) => h("p", {}, line)), h("p", {}, h("strong", {}, next)));
      this.#button.textContent = "Update";
    } catch (error) {
      fill(this.#lines, h("p", { class: "problem" }, error instanceof Error ? error.message : String(error)));
      this.#button.textContent = "Try again";
      this.#button.hidden = false;
    }
    this.#button.disabled = false;
  }
}
