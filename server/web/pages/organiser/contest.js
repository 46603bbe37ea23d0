// One contest on the organiser's page.
import { call, hasCode, poll } from "../../lib/api.js";
import { absentees, contestLine, contestRoute, contestStandstill, firstWait, msToGo } from "../../lib/contests.js";
import { h, panel, refill, setText, table } from "../../lib/dom.js";
import { LOST, longestRoundMs } from "../../lib/explain.js";
import { clock, count, dayAndTime, duration, meanScore, plain, whole } from "../../lib/format.js";
import { stateBadge } from "../../lib/shell.js";
import { NoticeBand } from "../../parts/notice.js";
import { showAppeal } from "./appeal.js";
import { HandIns } from "./hand-ins.js";
import { Log } from "./log.js";
import { Orders, TELL_FOR_MS, absence } from "./orders.js";
import { Players } from "./players.js";
import { resultsPanel } from "./results.js";
import { REFRESH_MS, order } from "./session.js";
import { Timing } from "./timing.js";

/** @import { Contest, ContestStanding } from "../../lib/types.js" */
/** @import { Tournament } from "./session.js" */

/** @typedef {{ seat: number, name: string, waited_ms: number }} Slow */

const MOST_SLOW = 5;
/** Someone is the last to answer in every round, however quick the class is. */
const SLOW_FROM_MS = 1000;
/** @type {import("../../lib/explain.js").Notice} */
const PLAYING_ON = [
  "Playing on",
  "It goes on without the missing, as soon as anyone is there. What they miss counts as 0 unless you excuse it.",
];

export class ContestPanel {
  element = h("div", { class: "stack" });
  #notices = new NoticeBand();
  #badge = h("span");
  #settings = h("p", { class: "hint" });
  #heat = h("strong");
  #bar = h("progress", { "aria-label": "Heats played" });
  #outlook = h("p", { class: "outlook" });
  #slowBody = h("tbody");
  #slowest = panel(
    "slowest",
    ["Who is slowing it"],
    table(["Name", "#Others have waited"], this.#slowBody),
    h("p", { class: "hint" }, "A shorter deadline limits what a slow bot costs the others."),
  );
  /** @type {(ContestStanding & { missed: number })[]} */
  #rankings = [];
  /** @type {Contest["play"]} */
  #play = "connected";
  #playedOnAt = -Infinity;
  /** Counts the refreshes, so that a slow one cannot undo a later one. */
  #asked = 0;
  /** @type {Tournament} */
  #tournament;
  #orders;
  #timing;
  #players;
  #log;
  #left;
  /** @type {HandIns | undefined} */
  #handIns;

  /**
   * @param {string} id
   * @param {AbortSignal} left Tells that the page has turned to something else.
   * @param {() => unknown} onOrder
   */
  constructor(id, left, onOrder) {
    const route = contestRoute(id);
    const changed = () => Promise.all([onOrder(), this.#refresh()]);
    this.#tournament = { kind: "contest", id, route };
    this.#orders = new Orders(this.#tournament, changed);
    this.#timing = new Timing(async (changes) => (await order("PATCH", route, changes)).league);
    this.#players = new Players(this.#tournament, changed, (player) => showAppeal(route, this.#play, player, changed));
    this.#log = new Log(this.#tournament);
    this.#left = left;
    poll(REFRESH_MS, () => this.#refresh(), left);
  }

  async #refresh() {
    const { route } = this.#tournament;
    const turn = ++this.#asked;
    try {
      const contest = await call("GET", route);
      const [{ rankings }, slowest] = await Promise.all([
        call("GET", `${route}/rankings`),
        order("GET", `${route}/slowest`),
        this.#log.refresh(),
      ]);
      if (turn !== this.#asked) return;
      [this.#rankings, this.#play] = [rankings, contest.play];
      this.#show(contest, slowest.players);
      await this.#players.refreshRoster(`${contest.uid} ${this.#log.length}`);
    } catch (error) {
      if (turn !== this.#asked) return;
      if (this.element.contains(this.#badge) && hasCode(error, "unreachable", "rate_limited")) this.#showOffline();
      else refill(this.element, String(error), () => absence(this.#tournament, error));
    }
  }

  #showOffline() {
    this.#notices.show({ warning: LOST });
    refill(this.#badge, "offline", () => [stateBadge("offline")]);
    setText(this.#outlook, "");
    this.#showPlayers("offline", false);
  }

  /**
   * @param {Contest} contest
   * @param {Slow[]} slowest
   */
  #show(contest, slowest) {
    const { uid, state, played, heat, heats, held } = contest;
    refill(this.element, uid, () => this.#layout(contest));
    const isPlayingOn = state === "running" && performance.now() < this.#playedOnAt + TELL_FOR_MS;
    const note = isPlayingOn ? PLAYING_ON : firstWait(contest, this.#rankings);
    this.#notices.show({ warning: contestStandstill(contest), note });
    refill(this.#badge, state, () => [stateBadge(state)]);
    setText(this.#settings, contestLine(contest));
    setText(
      this.#heat,
      heat ? `Heat ${whole(heat)} of ${whole(heats)}` : `${whole(played)} of ${count(heats, "heat")} played`,
    );
    [this.#bar.max, this.#bar.value] = [heats, played];
    this.#heat.hidden = this.#bar.hidden = state === "waiting";
    setText(this.#outlook, outlook(contest, this.#rankings));
    const playOn = () =>
      this.#orders.button("Play on without the missing", "resume", () => (this.#playedOnAt = performance.now()));
    this.#orders.update(state, { isHosted: contest.play === "hosted", key: held, more: () => [held && playOn()] });
    this.#timing.update(contest.league);
    this.#timing.element.hidden = state === "finished";
    this.#showPlayers(state, state !== "finished" && contest.play === "connected");

    const slow = slowest.filter(({ waited_ms }) => waited_ms >= SLOW_FROM_MS).slice(0, MOST_SLOW);
    this.#slowest.hidden = !slow.length || state === "finished";
    refill(this.#slowBody, slow, () =>
      slow.map(({ name, waited_ms }) =>
        h(
          "tr",
          {},
          h("th", { scope: "row" }, h("bdi", {}, plain(name))),
          h("td", { class: "number" }, duration(waited_ms)),
        ),
      ),
    );
  }

  /**
   * @param {string} state
   * @param {boolean} showsPresence
   */
  #showPlayers(state, showsPresence) {
    const rows = this.#rankings.map((row) => ({
      ...row,
      score: meanScore(row.score),
      status: showsPresence || row.status === "removed" ? row.status : undefined,
    }));
    this.#players.update(state, rows);
  }

  /** @param {Contest} contest */
  #layout({ play }) {
    const { id } = this.#tournament;
    const students = this.#players.students.bind(this.#players);
    const board = h("a", { class: "button", href: `/contests/${id}`, target: "_blank" }, "Open the board ↗");
    return [
      this.#notices.element,
      panel(
        "controls",
        [id, this.#badge, board],
        this.#settings,
        this.#heat,
        this.#bar,
        this.#outlook,
        this.#orders.element,
      ),
      this.#slowest,
      play === "hosted" && (this.#handIns ??= new HandIns(this.#tournament, students, this.#left)).element,
      this.#players.element,
      h("div", { class: "pair" }, this.#timing.element, resultsPanel(this.#tournament, ["jsonl"])),
      this.#log.element,
    ];
  }
}

/**
 * Who is ready, and how long it will take.
 * @param {Contest} contest
 * @param {ContestStanding[]} standings
 */
function outlook(contest, standings) {
  const { state, play, seats, at_door, estimate_s, closes_at, heats, league, held } = contest;
  if (state === "finished") return "";
  if (!seats) return "Import a class list, or add players.";
  if (state !== "waiting") {
    const left = msToGo(contest);
    if (!left) return "The time to go is known after the first heat.";
    return `About ${duration(left)} to go${state === "running" && !held ? `, until ${clock(Date.now() + left)}` : ""}.`;
  }
  const ms = (estimate_s ?? 0) * 1000;
  const slowestMs = Math.max(ms, heats * league.rounds * longestRoundMs(league));
  const missing = at_door > 0 && absentees(standings);
  return [
    play === "connected" && `${whole(at_door)} connected.`,
    missing && `Missing: ${missing}.`,
    play === "connected" &&
      `It will take about ${duration(ms)} with quick bots, and ${duration(slowestMs)} if one always uses the whole deadline.`,
    play === "hosted" && "Students can hand in now, and the ladder plays by itself.",
    play === "connected" && closes_at && `It starts by itself on ${dayAndTime(closes_at)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
