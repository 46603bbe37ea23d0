// A league or a contest, on the home of a student who has a seat in it.
import { call } from "../lib/api.js";
import { isLeftOut, rangeText, scoreSum, seedLine, whyNotDealt } from "../lib/contests.js";
import { h, panel, refill, scrollingTable, setText } from "../lib/dom.js";
import { meanScore, plain, whole } from "../lib/format.js";
import { t, tParts } from "../lib/locale.js";
import { stateBadge } from "../lib/shell.js";
import { Advice } from "./advice.js";
import { HandIn } from "./hand-in.js";
import { starters } from "./starters.js";
import { tableNote } from "./table-note.js";

/** @import { HeatReceipts, HomeContest, HomeLeague } from "#api" */

const REREAD_MS = 30_000;

/**
 * @param {string} label
 * @param {string} href
 */
function linkButton(label, href, isPrimary = false) {
  return h("a", { class: isPrimary ? "button primary" : "button", href }, label);
}

/**
 * @param {string} id
 * @param {string} token
 */
function botOffer(id, token) {
  const hint = t("Download a starter, change one function and run it. It plays your seat, so do not pass it on.");
  return h(
    "div",
    { class: "bots" },
    h("h3", {}, t("Play with a bot")),
    h("p", { class: "hint" }, hint),
    starters(id, token),
  );
}

export class OwnLeague {
  #badge = h("span");
  #place = h("p", { class: "big" });

  /**
   * @param {HomeLeague} league
   * @param {string} token
   */
  constructor({ id, seat }, token) {
    const page = `/leagues/${id}`;
    const buttons = [
      linkButton(t("Play by hand"), `${page}/play`, true),
      linkButton(t("Board"), page),
      linkButton(t("My rounds"), `${page}/players/${seat}`),
    ];
    this.element = panel(
      "own",
      [id, this.#badge],
      this.#place,
      h("div", { class: "buttons" }, ...buttons),
      botOffer(id, token),
    );
  }

  /**
   * @param {HomeLeague} league
   * @param {boolean} isLive
   */
  update({ state, played, rank, ranked, score }, isLive) {
    refill(this.#badge, [state, isLive], () => [isLive && stateBadge(state)]);
    const place = t(["Rank {rank} of {ranked}, with {count} point", "Rank {rank} of {ranked}, with {count} points"], {
      rank,
      ranked,
      count: score,
    });
    setText(this.#place, played && rank ? place : "");
  }
}

export class OwnContest {
  #badge = h("span");
  #place = h("p", { class: "big" });
  #progress = h("p", { class: "hint" });
  #presence = h("p", { class: "presence", role: "status" });
  #heats = h("tbody");
  #table = h(
    "div",
    { class: "stack" },
    h("h3", {}, t("How your score comes about")),
    scrollingTable([`#${t("Heat")}`, `#${t("Points")}`, t("Notes"), ""], this.#heats),
  );
  #sum = h("p", { class: "hint sum" });
  #tableNote = h("div", { class: "stack table-note" });
  #seed = h("p", { class: "hint seed" });
  /** What is of use only while she can still play. */
  #playing = h("div", { class: "stack" });
  #token;
  #advice;
  #handIn;
  #contest;

  /**
   * @param {HomeContest} contest
   * @param {string} token
   */
  constructor(contest, token) {
    const { id, play, seat } = contest;
    this.#contest = contest;
    this.#advice = new Advice({ kind: "contest", id }, seat);
    const onChange = () => this.#updateAdvice();
    this.#handIn = play === "hosted" ? new HandIn(contest, seat, token, { onChange }) : null;
    this.#table.hidden = true;
    this.#token = token;
    const page = `/contests/${id}`;
    const byHand = linkButton(t("Play by hand"), `${page}/play`);
    if (play === "connected")
      this.#playing.append(
        this.#presence,
        botOffer(id, token),
        h(
          "p",
          { class: "hint" },
          ...tParts(
            "Start it once, and it plays every heat. If you have a bot already, start it with your token and {flag}.",
            { flag: h("code", {}, `--league ${id}`) },
          ),
        ),
        h("div", { class: "buttons" }, byHand),
      );
    this.element = panel(
      "own",
      [id, this.#badge, h("a", { class: "button small", href: page }, t("Standings"))],
      this.#place,
      this.#progress,
      this.#playing,
      this.#handIn?.element,
      this.#tableNote,
      this.#table,
      this.#sum,
      h("details", {}, h("summary", {}, t("How the groups are dealt")), this.#seed),
      this.#advice.element,
    );
  }

  /**
   * @param {HomeContest} contest
   * @param {boolean} isLive
   */
  update(contest, isLive) {
    const { state, played, heats, rank, ranked, score } = contest;
    refill(this.#badge, [state, isLive], () => [isLive && stateBadge(state)]);
    const place = t("Rank {rank} of {ranked}, with {score} points a heat", { rank, ranked, score: meanScore(score) });
    const isLadder = contest.play === "hosted" && state === "waiting";
    setText(this.#place, (isLadder ? contest.leagues : played) && rank ? place : "");
    setText(
      this.#progress,
      isLadder
        ? t("A contest. Until it starts, its ranks are a ladder, which does not count.")
        : t(["A contest: {played} of {count} heat played.", "A contest: {played} of {count} heats played."], {
            played,
            count: heats,
          }),
    );
    setText(this.#seed, seedLine(contest));
    this.#playing.hidden = state === "finished";
    this.#tableNote.hidden = state === "finished";
    refill(this.#tableNote, [contest.table, contest.league.rounds], () => tableNote(contest));
    const isConnected = contest.status === "online" || contest.status === "benched";
    this.#presence.hidden = !isLive;
    this.#presence.classList.toggle("missing", !isConnected);
    setText(this.#presence, isConnected ? `✓ ${t("Your bot is connected")}` : t("Your bot is not connected"));
    this.#contest = contest;
    this.#updateAdvice();
    // A failure is tried again with the next update.
    if (isLive && state !== "waiting") this.#loadHeats(contest).catch(() => {});
  }

  #updateAdvice() {
    const { play, state, played, leagues, score } = this.#contest;
    const isLadder = play === "hosted" && state === "waiting";
    this.#advice.element.hidden = !isLadder && played === 0;
    const basis = { results: `${played} ${leagues} ${score}`, bot: `${isLadder} ${this.#handIn?.playing}` };
    // Her home is opened often and holds every contest of the term, so it waits until she has asked once.
    this.#advice.update(basis, this.#advice.wasAskedFor);
  }

  /** @param {HomeContest} contest */
  async #loadHeats({ id, seat, play, played, score }) {
    // An excuse may leave her score as it was, so now and then the list is read again anyway.
    const key = `${played} ${score} ${Math.floor(performance.now() / REREAD_MS)}`;
    if (this.#table.dataset.loaded === key) return;
    const { heats } = await call("GET /v1/contests/{id}/players/{seat}/receipts", { id, seat }, { token: this.#token });
    this.#table.dataset.loaded = key;
    this.#table.hidden = !heats.length;
    setText(this.#sum, scoreSum(heats.filter(({ heat }) => heat <= played)));
    refill(this.#heats, [heats, played], () => heats.map((heat) => heatRow(heat, heat.heat > played, play)).reverse());
  }
}

/**
 * @param {HeatReceipts} receipt
 * @param {boolean} isOpen
 * @param {HomeContest["play"]} play
 */
function heatRow(receipt, isOpen, play) {
  const { heat, league, score, excuse, ranges, version, problem } = receipt;
  const notes = [
    isOpen && league && t("not over yet"),
    !isOpen && isLeftOut(receipt) && t("among your best or worst, so it does not count"),
    version && t("version {version}", { version }),
    typeof excuse === "string" && t("Excused, so it does not count: {excuse}", { excuse: plain(excuse) }),
    !league && !problem && whyNotDealt(play),
    problem,
    ...ranges.filter(({ outcome }) => outcome !== "played").map(rangeText),
  ];
  return h(
    "tr",
    {},
    h("td", { class: "number" }, league ? h("a", { href: `/leagues/${league}` }, whole(heat)) : whole(heat)),
    h("td", { class: "number" }, isOpen ? "–" : whole(score)),
    h("td", { class: "notes" }, ...notes.map((note) => note && h("div", {}, note))),
    league ? lookBack(league) : h("td"),
  );
}

/**
 * The cell that leads to a league's replay and debrief.
 * @param {string} id
 */
export function lookBack(id) {
  const replay = h("a", { href: `/leagues/${id}/replay` }, t("Replay"));
  const debrief = h("a", { href: `/leagues/${id}/debrief` }, t("Debrief"));
  return h("td", { class: "number look-back" }, replay, " ", debrief);
}
