// Where a person types her number. It counts only in the round in which she began to type it.
import { call, hasCode } from "../lib/api.js";
import { fill, h, refill, setText } from "../lib/dom.js";
import { plain, readNumber, whole } from "../lib/format.js";
import { field, form, input } from "../lib/forms.js";

/** @import { LeagueInfo, OpenNow, RoundResult } from "#api" */

/** A tap that was on its way before a question appeared is no answer to it. */
const READING_MS = 700;
const RETRY_MS = 1000;

/**
 * What is in the boxes.
 * @typedef {object} Draft
 * @property {number} round The round that it is meant for.
 * @property {boolean} [unconfirmed] It was sent, and only its round’s result can say whether it arrived.
 * @property {boolean} [stopped] She pressed Send too late, and was told so.
 */

export class NumberForm {
  /** @type {{ round: number, numbers: number[] } | null} The last that the server accepted. */
  sent = null;
  /** Says that a number did count, when the answer to it was lost. It stays when the form is hidden. */
  news = h("p", { class: "hint", role: "status" });
  #tooLate = h("div", { class: "too-late", role: "alert" });
  /** @type {Draft | null} */
  #draft = null;
  #openRound = 0;
  #nextLookUp = 0;
  /** Ends a request that hangs, so that it cannot cost the next round too. */
  #roundOver = new AbortController();
  #boxes;
  #id;
  #seat;
  #token;

  /**
   * @param {LeagueInfo} league
   * @param {number} seat
   * @param {string} token
   * @param {() => void} onSent
   */
  constructor(league, seat, token, onSent) {
    this.#id = league.id;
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
   * @param {OpenNow | null} open
   * @param {RoundResult | null} result
   */
  update(open, result) {
    const draft = this.#draft;
    if (draft && open?.round === draft.round && open.answered.includes(this.#seat)) this.#clear();
    if (draft && result?.round === draft.round) this.#settle(draft, result);
    if (draft?.unconfirmed && result && result.round > draft.round && performance.now() > this.#nextLookUp) {
      // The connection was away when that round closed. A failure is tried again with a later update.
      this.#nextLookUp = performance.now() + RETRY_MS;
      this.#lookUp(draft).catch(() => {});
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

  /** @param {Draft} draft Its round has closed. */
  async #lookUp(draft) {
    const { results } = await call("GET /v1/leagues/{id}/rounds", { id: this.#id, after: draft.round - 1, limit: 1 });
    if (results.length) this.#settle(draft, results[0]);
    this.#showTooLate();
  }

  /**
   * @param {Draft} draft
   * @param {RoundResult} result Of its round.
   */
  #settle(draft, result) {
    const played = result.numbers?.[this.#seat];
    if (played && draft.unconfirmed)
      setText(this.news, `✓ You played ${played.join(" and ")} in round ${whole(draft.round)}.`);
    draft.unconfirmed = false;
    if (played && this.#draft === draft) this.#clear();
  }

  #typed() {
    const draft = this.#draft;
    const isDoneWith = !draft || draft.stopped || (draft.unconfirmed && draft.round < this.#openRound);
    if (this.#boxes.every((box) => !box.value)) this.#draft = null;
    else if (isDoneWith) this.#draft = { round: this.#openRound };
    setText(this.news, "");
    this.#showTooLate();
  }

  #clear() {
    for (const box of this.#boxes) box.value = "";
    this.#draft = null;
  }

  /** @param {Draft} draft */
  #isTooLate({ round, unconfirmed, stopped }) {
    return !unconfirmed && (stopped || round < this.#openRound);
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
    const body = { round: draft.round, numbers };
    const { signal } = this.#roundOver;
    const wasUnconfirmed = draft.unconfirmed;
    draft.unconfirmed = true;
    this.#showTooLate();
    try {
      await call("POST /v1/leagues/{id}/submissions", { id: this.#id }, { token: this.#token, body, signal });
      this.sent = body;
      setText(this.news, "");
      if (this.#draft === draft) this.#clear();
    } catch (error) {
      if (signal.aborted) return;
      // A refusal of this try says nothing about an earlier one, whose answer was lost.
      draft.unconfirmed = wasUnconfirmed || hasCode(error, "unreachable", "unavailable");
      draft.stopped = hasCode(error, "late");
      if (!draft.stopped) throw error;
      if (draft.unconfirmed) await this.#lookUp(draft);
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
