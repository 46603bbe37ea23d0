// How far the league has come, when it should finish, and whom it waits for.
import { answerCount, isClosedByOrganiser, timeLeft } from "../lib/closing.js";
import { h, setText } from "../lib/dom.js";
import { awaited, longestRoundMs, presentRound } from "../lib/explain.js";
import { clock, duration, nameList } from "../lib/format.js";
import { t } from "../lib/locale.js";
import { Speed } from "../lib/speed.js";

/** @import { LeagueInfo, Standing } from "#api" */
/** @import { LeagueFeed } from "../lib/league-feed.js" */

/** In a round that is younger than this, everybody is being waited for, and the names would only flicker. */
const NAME_AFTER_MS = 400;
const SHORTEST_COUNTDOWN_MS = 3000;
const TICK_MS = 200;

export class Progress {
  #round = h("strong");
  #answers = h("span", { class: "answers" });
  #countdown = h("span", { class: "countdown", role: "timer" });
  #bar = h("progress", { "aria-label": t("Rounds played") });
  #finish = h("span", { class: "finish" });
  #waiting = h("span");
  #aside = h("span");
  element = h("div", { class: "progress" }, this.#round, this.#answers, this.#countdown, this.#bar, this.#finish);
  attendance = h("p", { class: "attendance" }, this.#waiting, this.#aside);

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
    const { info: league, open, standings, ranked, state } = this.#feed;
    if (!league) return;
    const now = performance.now();
    const running = state === "running";
    this.#speed.observe(league, now);
    if (open && open.round !== this.#opened.round) this.#opened = { round: open.round, time: now };

    const finished = league.state === "finished";
    const played = t(["{count} round played", "{count} rounds played"], { count: league.played });
    setText(this.#round, finished ? played : presentRound(league));
    this.#bar.max = league.rounds || 1;
    this.#bar.value = league.played;
    this.#bar.classList.toggle("endless", !league.rounds);
    this.attendance.hidden = finished;
    const isPaced = isClosedByOrganiser(league);
    setText(this.#answers, isPaced && open ? answerCount(open.answered, ranked) : "");

    const slow = (this.#speed.msPerRound ?? Infinity) > 1000 || now - this.#opened.time > 1000;
    const closesAt = running && slow && league.deadline_ms >= SHORTEST_COUNTDOWN_MS ? open?.closesAt : null;
    const { ticking, sentence } = timeLeft(league, closesAt ? closesAt - now : null);
    setText(this.#countdown, ticking);
    // Nobody can foretell the end of a league whose pace the organiser sets.
    setText(this.#finish, running && !isPaced ? this.#outlook(league) : "");

    const names =
      open && (running || state === "held") && now - this.#opened.time > NAME_AFTER_MS ? awaited(open, standings) : [];
    setText(this.#waiting, names.length ? t("Waiting for {names}", { names: nameList(names, 5) }) : "");
    // A person who has put her phone away is not missing.
    const offline = !isPaced && namesOf(standings, "offline");
    const benched = namesOf(standings, "benched");
    const absences = [
      offline && t("Offline: {names}", { names: offline }),
      benched && t("Benched: {names}", { names: benched }),
    ];
    setText(this.#aside, [...absences, sentence].filter(Boolean).join(" · "));
  }

  /** @param {LeagueInfo} league */
  #outlook(league) {
    const { rounds, played } = league;
    const ms = this.#speed.msPerRound;
    if (ms === null) {
      const time = clock(Date.now() + (rounds - played) * longestRoundMs(league));
      return rounds ? t("ends by {time}", { time }) : "";
    }
    const speed =
      ms < 500
        ? t("{count} rounds a second", { count: Math.round(1000 / ms) })
        : t("{time} a round", { time: duration(ms) });
    if (!rounds) return speed;
    const left = Math.ceil(((rounds - played) * ms) / 1000) * 1000;
    return `${speed} · ${t("ends in {left}, at {time}", { left: duration(left), time: clock(Date.now() + left) })}`;
  }
}

/**
 * @param {Standing[]} standings
 * @param {Standing["status"]} status
 */
function namesOf(standings, status) {
  const names = standings.filter((row) => row.status === status).map((row) => row.name);
  return nameList(names, 3);
}
