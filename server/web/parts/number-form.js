// Where a person types her number. It counts only in the round in which she began to type it.
import { call, hasCode, leagueRoute } from "../lib/api.js";
import { fill, h, refill } from "../lib/dom.js";
import { plain, readNumber, whole } from "../lib/format.js";
import { field, form, input } from "../lib/forms.js";

/** @import { League, OpenRound, Result } from "../lib/types.js" */

/** A tap that was on its way before a question appeared is no answer to it. */
const READING_MS = 700;

/**
 * What is in the boxes.
 * @typedef {object} Draft
 * @property {number} round The round that it is meant for.
 * @property {boolean} [unconfirmed] It was sent, and we do not know whether it arrived.
 * @property {boolean} [stopped] She pressed Send too late, and was told so.
 */

export class NumberForm {
  /** @type {{ round: number, numbers: number[] } | null} The last that the server accepted. */
  sent = null;
  #tooLate = h("div", { class: "too-late", role: "alert" });
  /** @type {Draft | null} */
  #draft = null;
  #openRound = 0;
  /** Ends a request that hangs, so that it cannot cost the next round too. */
  #roundOver = new AbortController();
  #boxes;
  #route;
  #seat;
  #token;

  /**
   * @param {League} league
   * @param {number} seat
   * @param {string} token
   * @param {() => void} onSent
   */
  constructor(league, seat, token, onSent) {
    this.#route = `${leagueRoute(league.id)}/submissions`;
    this.#seat = seat;
    this.#token = token;
    const labels = league.numbers === 1 ? ["Your number"] : ["First number", "Second number"];
    const oninput = () => this.#typed();
    this.#boxes = labels.map(() =>
      input({ inputmode: "decimal", enterkeyhint: "send", placeholder: "0 to 100", oninput }),
    );
    const fields = h("div", { class: "fields" }, ...this.#boxes.map((box, index) => field(labels[index], box)));
    this.element = form("Send", () => this.#send().then(onSent), fields);
    // Below Send, which must not move or change its meaning under a finger.
    this.element.append(this.#tooLate);
  }

  /**
   * @param {OpenRound | null} open
   * @param {Result | null} result
   */
  update(open, result) {
    const draft = this.#draft;
    if (draft && open?.round === draft.round && open.answered.includes(this.#seat)) this.#clear();
    if (draft && result?.round === draft.round) {
      draft.unconfirmed = false;
      if (result.numbers[this.#seat]) this.#clear();
    }
    if (open && open.round !== this.#openRound) {
      this.#openRound = open.round;
      this.#roundOver.abort();
      this.#roundOver = new AbortController();
      this.element.querySelectorAll(".problem").forEach((problem) => fill(problem));
    }
    this.#showTooLate();
  }

  focus() {
    this.#boxes[0].focus();
  }

  #typed() {
    if (this.#boxes.every((box) => !box.value)) this.#draft = null;
    else if (!this.#draft || this.#draft.stopped) this.#draft = { round: this.#openRound };
    this.#showTooLate();
  }

  #clear() {
    for (const box of this.#boxes) box.value = "";
    this.#draft = null;
  }

  /** @param {Draft} draft An unconfirmed one goes to its own round again, since the server knows whether it counted. */
  #isTooLate({ round, unconfirmed, stopped }) {
    return stopped || (round < this.#openRound && !unconfirmed);
  }

  async #send() {
    const numbers = this.#boxes.map(({ value }) => {
      const number = readNumber(value);
      if (number > 0 && number < 100) return number;
      throw new Error(`“${plain(value)}” is not a number above 0 and below 100. Try one like 12.5 or 12,5.`);
    });
    const draft = (this.#draft ??= { round: this.#openRound });
    draft.stopped = this.#isTooLate(draft);
    if (!draft.stopped) await this.#submit(draft, numbers);
    this.#showTooLate();
    if (draft.stopped) this.#tooLate.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {Draft} draft
   * @param {number[]} numbers
   */
  async #submit(draft, numbers) {
    const [body, { signal }] = [{ round: draft.round, numbers }, this.#roundOver];
    draft.unconfirmed = true;
    this.#showTooLate();
    try {
      await call("POST", this.#route, { token: this.#token, body, signal });
      this.sent = body;
      if (this.#draft === draft) this.#clear();
    } catch (error) {
      if (signal.aborted) return;
      draft.unconfirmed = hasCode(error, "unreachable");
      draft.stopped = hasCode(error, "late");
      if (!draft.stopped) throw error;
    }
  }

  #showTooLate() {
    const missed = this.#draft && this.#isTooLate(this.#draft) ? this.#draft.round : null;
    const round = this.#openRound;
    refill(this.#tooLate, [missed, round], () => {
      if (missed === null) return [];
      const onclick = () => (this.#draft = { round });
      const confirm = h("button", { onclick, disabled: true }, `Play it in round ${whole(round)}`);
      setTimeout(() => (confirm.disabled = false), READING_MS);
      const text = h("p", {}, h("strong", {}, `Too late for round ${whole(missed)}.`), " Your number was not played.");
      return [text, round > missed && confirm];
    });
  }
}
