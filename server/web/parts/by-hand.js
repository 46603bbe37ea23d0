// A seated person's screen: the open round, the last result and her place.
import { call, hasCode, sleep } from "../lib/api.js";
import { answerCount, isClosedByOrganiser, timeLeft } from "../lib/closing.js";
import { h, panel, refill, setText } from "../lib/dom.js";
import { isForPeople, longestRoundMs, presentRound, rules, verdict } from "../lib/explain.js";
import { plain } from "../lib/format.js";
import { allOf, t } from "../lib/locale.js";
import { explainRound } from "../lib/outcome.js";
import { Advice } from "./advice.js";
import { NumberForm } from "./number-form.js";
import { RoundNumbers } from "./round-numbers.js";

/** @import { LeagueInfo, RoundResult, Standing } from "#api" */
/** @import { LeagueFeed } from "../lib/league-feed.js" */

const HURRY_MS = 5000;
const TICK_MS = 200;
const RETRY_MS = 1000;
const POLL_MS = 25_000;

export class ByHand {
  #name = h("bdi");
  #place = h("span");
  #round = h("span");
  #countdown = h("span", { class: "countdown", role: "timer" });
  #timeLeft = h("progress", { "aria-label": t("Time left") });
  #closes = h("p", { class: "hint closes" });
  #status = h("div", { class: "status", role: "status" });
  #outcome = h("p", { class: "own-outcome", role: "status" });
  #numbers = new RoundNumbers();
  #closed = new AbortController();
  /** @type {RoundResult | null | undefined} */
  #drawn;
  /** @type {Standing[]} */
  #named = [];
  #feed;
  #seat;
  #form;
  #advice;

  /**
   * @param {LeagueFeed} feed
   * @param {LeagueInfo} league The one that the feed follows.
   * @param {{ seat: number, token: string }} player
   * @param {() => void} onRefused Called when the token has stopped working.
   */
  constructor(feed, league, { seat, token }, onRefused) {
    this.uid = league.uid;
    this.#feed = feed;
    this.#seat = seat;
    this.#form = new NumberForm(league, seat, token, () => this.update());
    this.#form.element.hidden = true;
    this.#advice = new Advice(feed, seat);
    this.#numbers.element.append(this.#outcome);
    this.buttons = h(
      "div",
      { class: "buttons" },
      h("a", { class: "button small", href: "/home" }, t("My home")),
      h("a", { class: "button small", href: `/leagues/${league.id}/players/${seat}` }, t("My rounds")),
    );
    this.element = h(
      "div",
      { class: "stack" },
      h("p", { class: "me" }, h("strong", {}, this.#name), this.#place),
      panel(
        "turn",
        [this.#round, this.#countdown],
        this.#timeLeft,
        this.#form.element,
        this.#status,
        this.#form.news,
        this.#closes,
      ),
      this.#numbers.element,
      this.#advice.element,
      h("p", { class: "hint" }, rules(league)),
      this.buttons,
    );
    const ticker = setInterval(() => this.update(), TICK_MS);
    this.#closed.signal.addEventListener("abort", () => clearInterval(ticker));
    this.#attend(league.id, token, onRefused);
  }

  close() {
    this.#closed.abort();
  }

  update() {
    const { info: league, open, result, standings, ranked, state } = this.#feed;
    if (league?.uid !== this.uid) return;
    const me = standings.find(({ seat }) => seat === this.#seat);
    setText(this.#name, plain(me?.name ?? ""));
    setText(this.#place, placeLine(league.played ? me : undefined, ranked));
    setText(this.#round, turnTitle(league));

    const left = open?.closesAt && state === "running" ? open.closesAt - performance.now() : null;
    const { ticking, sentence } = timeLeft(league, left);
    setText(this.#countdown, ticking);
    setText(this.#closes, sentence);
    this.#countdown.classList.toggle("hurry", left !== null && left < HURRY_MS);
    this.#timeLeft.hidden = !ticking;
    this.#timeLeft.value = Math.max(0, left ?? 0) / longestRoundMs(league);

    const playable = open !== null && (league.state === "running" || league.state === "held");
    const done = open !== null && (this.#form.sent?.round === open.round || open.answered.includes(this.#seat));
    this.#form.update(open, result);
    if (open && done && isClosedByOrganiser(league)) this.#form.recall(open.round);
    this.#offerForm(playable && !done);
    const status = this.#statusLines(league, done);
    refill(this.#status, status, () => status.map((line, index) => h("p", { class: index ? "hint" : "big" }, line)));

    this.#advice.element.hidden = league.state !== "finished" || league.played === 0;
    if (!this.#advice.element.hidden) this.#advice.update({ results: league.played }, true);
    this.#numbers.element.hidden = !result;
    // A name may change, or be removed, while its round is on the screen.
    if (result === this.#drawn && standings === this.#named) return;
    this.#drawn = result;
    this.#named = standings;
    this.#numbers.update(result, standings, { you: this.#seat, isForPeople: isForPeople(league) });
    setText(this.#outcome, result ? ownOutcome(result, this.#seat, standings) : "");
  }

  /** @param {boolean} offered */
  #offerForm(offered) {
    if (offered !== this.#form.element.hidden) return;
    this.#form.element.hidden = !offered;
    // On a phone, the keyboard would cover the result that has just come.
    if (offered && matchMedia("(pointer: fine)").matches && !document.querySelector("dialog")) this.#form.focus();
  }

  /**
   * @param {LeagueInfo} league
   * @param {boolean} done
   * @returns {string[]}
   */
  #statusLines(league, done) {
    const { open, ranked } = this.#feed;
    if (league.state === "waiting") return [t("Waiting for the start"), t("Keep this page open.")];
    if (league.state === "finished") return (league.played > 0 && verdict(ranked)) || [t("No round was played")];
    if (league.state === "paused" && isClosedByOrganiser(league))
      return [t("Waiting for round {round}", { round: league.played + 1 }), t("The organiser opens it.")];
    if (!done || !open) return league.state === "paused" ? [t("Paused")] : [];
    const { sent } = this.#form;
    const numbers = sent?.round === open.round && allOf(sent.numbers.map(String));
    return [
      `✓ ${numbers ? t("You played {numbers}", { numbers }) : t("You have played")}`,
      answerCount([...open.answered, this.#seat], ranked),
    ];
  }

  /**
   * Keeps a long poll open, which is how the server knows that this player is here.
   * @param {string} id
   * @param {string} token
   * @param {() => void} onRefused
   */
  async #attend(id, token, onRefused) {
    const { signal } = this.#closed;
    const options = { token, signal, limitMs: POLL_MS + 10_000 };
    /** @type {number | undefined} */
    let seen;
    while (!signal.aborted) {
      try {
        const next = await call("GET /v1/leagues/{id}/next", { id, wait_ms: POLL_MS, skip: seen }, options);
        if (next.state === "finished") return;
        seen = next.round ?? seen;
      } catch (error) {
        if (hasCode(error, "unauthorized")) return onRefused();
      }
      await sleep(RETRY_MS);
    }
  }
}

/**
 * @param {Standing | undefined} me None before the first result.
 * @param {Standing[]} ranked
 */
function placeLine(me, ranked) {
  if (!me) return t(["{count} player", "{count} players"], { count: ranked.filter((row) => !row.builtin).length });
  const points = t(["{count} point", "{count} points"], { count: me.score });
  return `${t("rank {rank} of {seats}", { rank: me.rank, seats: ranked.length })} · ${points}`;
}

/** @param {LeagueInfo} league */
function turnTitle(league) {
  if (league.state === "waiting") return t("You are in");
  return league.state === "finished" ? t("Finished") : presentRound(league);
}

/**
 * @param {RoundResult} result
 * @param {number} seat
 * @param {Standing[]} standings
 */
export function ownOutcome({ numbers = [], points = [], winners, losers, g }, seat, standings) {
  const own = numbers[seat];
  if (!own) return t("You did not play this round.");
  const names = standings.filter((row) => winners.includes(row.seat)).map((row) => row.name);
  const won = winners.includes(seat);
  const lost = losers.includes(seat);
  return explainRound({ numbers: own, g, points: points[seat], won, lost, winners: names }, { isOwn: true });
}
