// The board at any round of a record, with the controls of a video player.
import { hasCode, messageOf } from "../lib/api.js";
import { h, setText } from "../lib/dom.js";
import { COLLAPSE_ROUNDS, collapse, isForPeople, roundOf } from "../lib/explain.js";
import { t } from "../lib/locale.js";
import { showPage } from "../lib/shell.js";
import { ranked, shifted, withoutRemoved } from "../lib/standings.js";
import { Board } from "./board.js";
import { NoticeBand } from "./notice.js";
import { OwnRounds } from "./own-rounds.js";

/** @import { Notice } from "../lib/explain.js" */
/** @import { Timeline } from "../lib/timeline.js" */
/** @import { BoardRow } from "../lib/standings.js" */
/** @import { RoundResult } from "#api" */

/**
 * @typedef {object} Recording
 * @property {string | null} id The league, if it is on this server.
 * @property {number} [you] The seat of the person who is looking.
 * @property {import("./own-rounds.js").OwnBot | null} [own] Her hand-in, if it played and she may see its output.
 * @property {number} rounds How many the league was set to play.
 * @property {number} wildcard
 * @property {Notice | null} note What to know about this recording.
 * @property {Timeline} timeline Every round from the first.
 * @property {BoardRow[]} standings After the last round.
 * @property {(round: number) => Promise<RoundResult>} result
 */

const SPEEDS = [0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000];
const FRAME_MS = 50;
const RETRY_MS = 1000;
/** Browsers refuse a page that rewrites its address many times a second. */
const ADDRESS_DELAY_MS = 300;

export class Replay {
  #recording;
  #board;
  #own;
  #notices = new NoticeBand();
  #label = h("strong");
  #button = h("button", { class: "primary play", onclick: () => this.#setPlaying(!this.#playing) });
  /** @type {HTMLInputElement} */
  #slider = h("input", {
    type: "range",
    min: 1,
    "aria-label": t("Round"),
    oninput: () => this.#seek(this.#slider.valueAsNumber),
  });
  /** @type {HTMLInputElement} */
  #field = h("input", {
    type: "number",
    min: 1,
    "aria-label": t("Go to round"),
    onfocus: () => this.#setPlaying(false),
    oninput: () => this.#field.value && this.#seek(Math.floor(this.#field.valueAsNumber)),
    onblur: () => (this.#field.value = this.#slider.value),
  });
  #speed = h(
    "select",
    { "aria-label": t("Speed") },
    ...SPEEDS.map((speed) =>
      h("option", { value: speed }, t(["{count} round a second", "{count} rounds a second"], { count: speed })),
    ),
  );
  #link = h("a", { class: "button" }, t("Link to this round"));

  /** The round on the screen, and the standings after it. */
  #shown;
  /** The round to show next. While playing it has a fraction. */
  #position = 1;
  #playing = false;
  #loading = false;
  #timer = 0;
  #addressTimer = 0;
  #retryTimer = 0;

  /** @param {Recording} recording It has at least one round. */
  constructor(recording) {
    const last = recording.timeline.last;
    this.#recording = recording;
    this.#board = new Board(recording.id);
    this.#own = recording.own && new OwnRounds(recording.own, recording.standings, (round) => this.#seek(round));
    // Who was connected when the rankings were taken says nothing about an earlier round.
    for (const row of withoutRemoved(recording.standings)) row.status = undefined;
    this.#shown = { round: last, standings: recording.standings };
    this.#slider.max = String(last);
    this.#field.max = String(last);
    this.#label.style.minWidth = `${roundOf(last, recording.rounds).length - 2}ch`;
    // The whole league in about a minute.
    this.#speed.value = String(SPEEDS.find((speed) => last / speed <= 90) ?? SPEEDS.at(-1));

    const controls = [
      this.#button,
      this.#stepButton(t("Previous round"), "‹", -1),
      this.#field,
      this.#stepButton(t("Next round"), "›", 1),
      this.#slider,
      this.#speed,
    ];
    showPage(
      "board",
      h("div", { class: "progress" }, this.#label, ...controls, recording.id !== null && this.#link),
      this.#notices.element,
      this.#own ? h("div", { class: "own-replay" }, this.#own.element, this.#board.element) : this.#board.element,
    );

    const linked = Number.parseInt(new URLSearchParams(location.search).get("round") ?? "");
    this.#seek(linked || 1);
    if (Number.isNaN(linked)) this.#setPlaying(true);
  }

  /**
   * @param {string} label
   * @param {string} sign
   * @param {number} rounds
   */
  #stepButton(label, sign, rounds) {
    return h("button", { "aria-label": label, onclick: () => this.#seek(Math.floor(this.#position) + rounds) }, sign);
  }

  /** @param {number} round */
  #seek(round) {
    this.#position = Math.max(1, Math.min(round, this.#recording.timeline.last));
    this.#setPlaying(false);
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    const last = this.#recording.timeline.last;
    this.#playing = playing;
    setText(this.#button, playing ? t("a replay|Pause") : t("a replay|Play"));
    clearInterval(this.#timer);
    if (playing) {
      if (this.#position >= last) this.#position = 1;
      let before = performance.now();
      this.#timer = setInterval(() => {
        const now = performance.now();
        const round = Math.floor(this.#position);
        this.#position += ((now - before) / 1000) * Number(this.#speed.value);
        before = now;
        if (this.#position >= last) this.#seek(last);
        else if (Math.floor(this.#position) !== round) this.#catchUp();
      }, FRAME_MS);
    }
    this.#catchUp();
  }

  /** Loads one round at a time, and skips those that went by meanwhile. */
  async #catchUp() {
    const round = Math.floor(this.#position);
    this.#slider.value = String(round);
    if (document.activeElement !== this.#field) this.#field.value = String(round);
    if (this.#loading) return;
    this.#loading = true;
    try {
      this.#render(await this.#recording.result(round));
    } catch (error) {
      this.#setPlaying(false);
      this.#notices.show({ warning: [t("This round could not be loaded"), messageOf(error)] });
      clearTimeout(this.#retryTimer);
      if (hasCode(error, "unreachable")) this.#retryTimer = setTimeout(() => this.#catchUp(), RETRY_MS);
      return;
    } finally {
      this.#loading = false;
    }
    if (Math.floor(this.#position) !== round) this.#catchUp();
  }

  /** @param {RoundResult} result */
  #render(result) {
    const { timeline, wildcard, id, you, note } = this.#recording;
    const from = this.#shown.round;
    const { round } = result;
    const between = timeline.between(Math.min(from, round), Math.max(from, round));
    // Only the last round's standings say which leads could be luck.
    const all =
      round === timeline.last
        ? this.#recording.standings
        : shifted(this.#shown.standings, between, round > from ? 1 : -1);
    this.#shown = { round, standings: all };
    setText(this.#label, roundOf(round, this.#recording.rounds));
    this.#notices.show({ aside: note, note: collapse(timeline.between(round - COLLAPSE_ROUNDS, round), wildcard) });
    const removed = all.filter((row) => row.status === "removed");
    this.#board.update({
      timeline,
      round,
      standings: [...ranked(withoutRemoved(all), round), ...removed],
      result,
      isForPeople: isForPeople({ rounds: this.#recording.rounds || timeline.last }),
      you,
    });

    this.#own?.update(result);

    if (id === null) return;
    this.#link.href = addressAt(round);
    clearTimeout(this.#addressTimer);
    if (!this.#playing)
      this.#addressTimer = setTimeout(() => history.replaceState(null, "", addressAt(round)), ADDRESS_DELAY_MS);
  }
}

/** @param {number} round */
function addressAt(round) {
  const address = new URL(location.href);
  address.searchParams.set("round", String(round));
  return address.href;
}
