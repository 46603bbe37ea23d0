// How far the league has come, when it should finish, and whom it waits for.
import { h, setText } from "../lib/dom.js";
import { awaited, longestRoundMs, presentRound } from "../lib/explain.js";
import { clock, count, countdown, duration, nameList, whole } from "../lib/format.js";
import { Speed } from "../lib/speed.js";

/** @import { LeagueInfo, Standing } from "#api" */
/** @import { LeagueFeed } from "../lib/league-feed.js" */

/** In a round that is younger than this, everybody is being waited for, and the names would only flicker. */
const NAME_AFTER_MS = 400;
const SHORTEST_COUNTDOWN_MS = 3000;
const TICK_MS = 200;

export class Progress {
  #round = h("strong");
  #countdown = h("span", { class: "countdown", role: "timer" });
  #bar = h("progress", { "aria-label": "Rounds played" });
  #finish = h("span", { class: "finish" });
  #waiting = h("span");
  #away = h("span");
  element = h("div", { class: "progress" }, this.#round, this.#countdown, this.#bar, this.#finish);
  attendance = h("p", { class: "attendance" }, this.#waiting, this.#away);

  #speed = new Speed();
  #opened = { round: 0, time: 0 };
  #feed;

  /** @param {LeagueFeed} feed The clocks run until it is closed. */
  constructor(feed) {
    this.#feed = feed;
    const ticker = setInterval(() => this.update(), TICK_MS);
    feed.closed.addEventListener("abort", () => clearInterval(ticker));
  }

  update() {
    const { info: league, open, standings, state } = this.#feed;
    if (!league) return;
    const now = performance.now();
    const running = state === "running";
    this.#speed.observe(league, now);
    if (open && open.round !== this.#opened.round) this.#opened = { round: open.round, time: now };

    const finished = league.state === "finished";
    setText(this.#round, finished ? `${count(league.played, "round")} played` : presentRound(league));
    this.#bar.max = league.rounds || 1;
    this.#bar.value = league.played;
    this.#bar.classList.toggle("endless", !league.rounds);
    this.attendance.hidden = finished;
    setText(this.#finish, running ? this.#outlook(league) : "");

    const slow = (this.#speed.msPerRound ?? Infinity) > 1000 || now - this.#opened.time > 1000;
    const closesAt = running && slow && league.deadline_ms >= SHORTEST_COUNTDOWN_MS ? open?.closesAt : null;
    setText(this.#countdown, closesAt ? countdown(closesAt - now) : "");

    const names =
      open && (running || state === "held") && now - this.#opened.time > NAME_AFTER_MS ? awaited(open, standings) : [];
    setText(this.#waiting, names.length ? `Waiting for ${nameList(names, 5)}` : "");
    const absences = [absent(standings, "offline", "Offline"), absent(standings, "benched", "Benched")];
    setText(this.#away, absences.filter(Boolean).join(" · "));
  }

  /** @param {LeagueInfo} league */
  #outlook(league) {
    const { rounds, played } = league;
    const ms = this.#speed.msPerRound;
    if (ms === null) return rounds ? `ends by ${clock(Date.now() + (rounds - played) * longestRoundMs(league))}` : "";
    const speed = ms < 500 ? `${whole(Math.round(1000 / ms))} rounds a second` : `${duration(ms)} a round`;
    if (!rounds) return speed;
    const left = Math.ceil(((rounds - played) * ms) / 1000) * 1000;
    return `${speed} · ends in ${duration(left)}, at ${clock(Date.now() + left)}`;
  }
}

/**
 * @param {Standing[]} standings
 * @param {Standing["status"]} status
 * @param {string} title
 */
function absent(standings, status, title) {
  const names = standings.filter((row) => row.status === status).map((row) => row.name);
  return names.length ? `${title}: ${nameList(names, 3)}` : "";
}
