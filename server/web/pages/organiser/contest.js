// The parts of the organiser's panel that only a contest has.
import { ContestFeed } from "../../lib/contest-feed.js";
import { absentees, contestLine, firstWait, heatOf, msToGo, seedLine } from "../../lib/contests.js";
import { h, panel, refill, setText, table } from "../../lib/dom.js";
import { longestRoundMs } from "../../lib/explain.js";
import { clock, dayAndTime, duration, plain } from "../../lib/format.js";
import { sentences, t } from "../../lib/locale.js";
import { showAppeal } from "./appeal.js";
import { HandIns } from "./hand-ins.js";
import { TELL_FOR_MS } from "./orders.js";
import { order } from "./session.js";

/** @import { ContestInfo, SlowPlayer } from "#api" */
/** @import { ContestRow } from "../../lib/contest-feed.js" */
/** @import { Notice } from "../../lib/explain.js" */
/** @import { Players } from "./players.js" */
/** @import { Status } from "./tournament.js" */

const MOST_SLOW = 5;
/** Someone is the last to answer in every round, however quick the class is. */
const SLOW_FROM_MS = 1000;
/** @type {Notice} */
const PLAYING_ON = [
  t("Playing on"),
  t("It goes on without the missing, as soon as anyone is there. What they miss counts as 0 unless you excuse it."),
];

export class ContestParts {
  #heat = h("strong");
  #bar = h("progress", { "aria-label": t("Heats played") });
  #outlook = h("p", { class: "outlook" });
  #seed = h("p", { class: "hint seed" });
  progress = [this.#heat, this.#bar, this.#outlook, this.#seed];
  #slowBody = h("tbody");
  #slowest = panel(
    "slowest",
    [t("Who is slowing it")],
    table([t("Name"), `#${t("Others have waited")}`], this.#slowBody),
    h("p", { class: "hint" }, t("A shorter deadline limits what a slow bot costs the others.")),
  );
  /** @type {SlowPlayer[]} */
  #slow = [];
  #playedOnAt = -Infinity;
  /** @type {HandIns | undefined} */
  #handIns;

  /**
   * @param {string} id
   * @param {() => void} onChange
   */
  constructor(id, onChange) {
    this.feed = new ContestFeed(id, onChange);
  }

  /** @param {Players} players */
  panels(players) {
    if (this.feed.info?.play !== "hosted") return [this.#slowest];
    this.#handIns ??= new HandIns(this.feed, (row) => players.students(row));
    return [this.#slowest, this.#handIns.element];
  }

  async refresh() {
    const { players } = await order("GET /v1/contests/{id}/slowest", { id: this.feed.id });
    this.#slow = players.filter(({ waited_ms }) => waited_ms >= SLOW_FROM_MS).slice(0, MOST_SLOW);
    await this.feed.refresh();
  }

  /** @returns {Status | null} */
  update() {
    const { info: contest, ranked, link } = this.feed;
    if (!contest) return null;
    const { state, played, heats, held, play } = contest;
    setText(this.#heat, heatOf(contest));
    this.#heat.hidden = state === "waiting";
    this.#bar.value = played / heats;
    this.#bar.hidden = state === "waiting";
    setText(this.#outlook, link === "live" ? outlook(contest, ranked) : "");
    setText(this.#seed, seedLine(contest));
    this.#slowest.hidden = !this.#slow.length || state === "finished";
    refill(this.#slowBody, this.#slow, () => this.#slow.map(slowRow));

    const isPlayingOn = state === "running" && performance.now() < this.#playedOnAt + TELL_FOR_MS;
    return {
      settings: contestLine(contest),
      pace: contest.league,
      note: isPlayingOn ? PLAYING_ON : firstWait(contest, ranked),
      offer: { canPlayOn: held, canRunAgain: true, isHosted: play === "hosted" },
      formats: ["jsonl"],
    };
  }

  playedOn() {
    this.#playedOnAt = performance.now();
  }

  /**
   * @param {{ seat: number, name: string }} player
   * @param {() => unknown} onOrder
   */
  showReceipts(player, onOrder) {
    if (this.feed.info) showAppeal(this.feed.info, player, onOrder);
  }
}

/** @param {SlowPlayer} player */
function slowRow({ name, waited_ms }) {
  const who = h("th", { scope: "row" }, h("bdi", {}, plain(name)));
  return h("tr", {}, who, h("td", { class: "number" }, duration(waited_ms)));
}

/**
 * Who is ready, and how long it will take.
 * @param {ContestInfo} contest
 * @param {ContestRow[]} standings
 */
function outlook(contest, standings) {
  const { state, play, seats, at_door, estimate_s, closes_at, heats, league, held } = contest;
  if (state === "finished") return "";
  if (!seats) return t("Import a class list, or add players.");
  if (state !== "waiting") {
    const left = msToGo(contest);
    if (!left) return t("The time to go is known after the first heat.");
    if (state !== "running" || held) return t("About {time} to go.", { time: duration(left) });
    return t("About {time} to go, until {end}.", { time: duration(left), end: clock(Date.now() + left) });
  }
  if (play === "hosted") return t("Students can hand in now, and the ladder plays by itself.");
  const quickMs = estimate_s * 1000;
  const slowestMs = Math.max(quickMs, heats * league.rounds * longestRoundMs(league));
  const missing = at_door > 0 && absentees(standings);
  return sentences(
    t("{count} connected.", { count: at_door }),
    missing && t("Missing: {missing}.", { missing }),
    t("It will take about {quickMs} with quick bots, and {slowestMs} if one always uses the whole deadline.", {
      quickMs: duration(quickMs),
      slowestMs: duration(slowestMs),
    }),
    closes_at && t("It starts by itself on {closes_at}.", { closes_at: dayAndTime(closes_at) }),
  );
}
