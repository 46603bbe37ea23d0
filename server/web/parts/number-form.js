// Where a person types her number. It counts only in the round in which she began to type it.
import { call, hasCode } from "../lib/api.js";
import { fill, h, refill, setText } from "../lib/dom.js";
import { plain } from "../lib/format.js";
import { field, form, input } from "../lib/forms.js";
import { allOf, t } from "../lib/locale.js";
import { readNumber } from "../lib/typed.js";

/** @import { LeagueInfo, OpenNow, RoundResult } from "#api" */

/** A tap that was on its way before a question appeared is no answer to it. */
const READING_MS = 700;
const RETRY_MS = 1000;
const RECALL_MS = 5000;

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
  #range;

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
    this.#range = league.range;
    const labels = league.numbers === 1 ? [t("Your number")] : [t("First number"), t("Second number")];
    const oninput = () => this.#typed();
    const inputmode = league.range === "whole" ? "numeric" : "decimal";
    this.#boxes = labels.map(() => input({ inputmode, enterkeyhint: "send", placeholder: t("0 to 100"), oninput }));
    const fields = h("div", { class: "fields" }, ...this.#boxes.map((box, index) => field(labels[index], box)));
    this.element = form(t("Send"), () => this.#send().then(onSent), fields);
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

  /**
   * Asks the server what her seat has sent, as after a reload, from another device or by a team-mate.
   * @param {number} round One that the seat has answered.
   */
  async recall(round) {
    if (this.sent?.round === round || performance.now() < this.#nextLookUp) return;
    // A failure is tried again with a later update.
    this.#nextLookUp = performance.now() + RECALL_MS;
    const own = await call("GET /v1/leagues/{id}/seat", { id: this.#id }, { token: this.#token }).catch(() => null);
    if (own?.sent && own.sent.round >= (this.sent?.round ?? 0)) this.sent = own.sent;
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
    if (played && draft.unconfirmed) {
      const numbers = allOf(played.map(String));
      setText(this.news, `✓ ${t("You played {numbers} in round {round}.", { numbers, round: draft.round })}`);
    }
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
    const numbers = this.#boxes.map(({ value }) => numberIn(this.#range, value));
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
      const confirm = h("button", { onclick, disabled: true }, t("Play it in round {round}", { round }));
      setTimeout(() => (confirm.disabled = false), READING_MS);
      const headline = h("strong", {}, t("Too late for round {round}.", { round: missed }));
      const text = h("p", {}, headline, " ", t("Your number was not played."));
      return [text, round > missed && confirm];
    });
  }
}

/**
 * @param {LeagueInfo["range"]} range
 * @param {string} text
 * @throws If the league would not take it.
 */
function numberIn(range, text) {
  const number = readNumber(text);
  const typed = plain(text);
  const isWithin = number >= 0 && number <= 100;
  if (range === "open" && !(number > 0 && number < 100))
    throw new Error(t("“{typed}” is not a number above 0 and below 100. Try one like 12.5 or 12,5.", { typed }));
  if (range === "whole" && !(isWithin && Number.isInteger(number)))
    throw new Error(t("“{typed}” is not a whole number from 0 to 100.", { typed }));
  if (!isWithin) throw new Error(t("“{typed}” is not a number from 0 to 100. Try one like 12.5 or 12,5.", { typed }));
  return number;
}
