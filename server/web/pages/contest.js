// A contest on the projector: the lobby, then the standings beside the groups that are playing, then the podium.
import { ContestFeed } from "../lib/contest-feed.js";
import { contestLine, contestRules, firstWait, heatOf, msToGo } from "../lib/contests.js";
import { arrange, h, refill, setText } from "../lib/dom.js";
import { dayAndTime, duration } from "../lib/format.js";
import { t } from "../lib/locale.js";
import { Groups } from "../parts/groups.js";
import { contestJoining } from "../parts/join.js";
import { podium } from "../parts/podium.js";
import { Projector, showAbsence } from "../parts/projector.js";
import { Rankings } from "../parts/rankings.js";

/** @import { ContestInfo } from "#api" */

/** @param {string} id */
export function show(id) {
  new ContestPage(id);
}

class ContestPage {
  #rankings = new Rankings(null, t("Standings"));
  #groups = new Groups();
  #aside = h("section", { class: "panel aside" });
  #panels = h("div", { class: "board contest" });
  #title = h("strong");
  #bar = h("progress", { "aria-label": t("Heats played") });
  #finish = h("span", { class: "finish" });
  #progress = h("div", { class: "progress" }, this.#title, this.#bar, this.#finish);
  #feed;
  #projector;

  /** @param {string} id */
  constructor(id) {
    this.#feed = new ContestFeed(id, () => this.#render(), { forBoard: true });
    this.#projector = new Projector(this.#feed);
  }

  #render() {
    const { info: contest, ranked } = this.#feed;
    if (!contest) return showAbsence(this.#feed);
    this.#projector.update({ notices: { note: firstWait(contest, ranked) } });
    if (contest.state === "waiting" && contest.play === "connected") {
      return this.#projector.showLobby({
        rules: contestRules(contest),
        settings: contestLine(contest),
        join: () => contestJoining(contest),
        automaticStart: closingLine(contest),
      });
    }
    this.#showProgress(contest);
    this.#showStandings(contest);
    arrange(this.#panels, [this.#rankings.element, this.#besideStandings(contest)]);
    this.#projector.showBoard(this.#progress, this.#panels);
  }

  /** @param {ContestInfo} contest */
  #showProgress(contest) {
    const { state, played, heats } = contest;
    this.#bar.value = played / heats;
    this.#bar.classList.toggle("endless", state === "waiting");
    if (state === "waiting") {
      setText(this.#title, t("Ladder"));
      setText(this.#finish, closingLine(contest) ?? t("These leagues do not count: the final is played afresh"));
      return;
    }
    const leftMs = this.#feed.state === "running" && msToGo(contest);
    setText(this.#title, heatOf(contest));
    setText(this.#finish, leftMs ? t("about {time} to go", { time: duration(leftMs) }) : "");
  }

  /** @param {ContestInfo} contest */
  #showStandings({ state, measure }) {
    const { ranked, you } = this.#feed;
    const isLadder = state === "waiting";
    // A bot is on the ladder from its first league.
    const shown = isLadder ? ranked.filter((row) => row.leagues > 0) : ranked;
    const rows = shown.map((row) => ({
      ...row,
      // Before anyone has played, the mark would stand on every row.
      tied_with_next: row.tied_with_next && row.leagues > 0,
      interval: row.score_interval ?? null,
    }));
    const count = ranked.length;
    const who = isLadder
      ? t(["{shown} of {count} entrant on the ladder", "{shown} of {count} entrants on the ladder"], {
          shown: rows.length,
          count,
        })
      : t(["{count} entrant", "{count} entrants"], { count });
    const score = measure === "middle" ? t("mean of the middle half, 95% interval") : t("mean points, 95% interval");
    this.#rankings.update(rows, { legend: `${who} · ${score}`, you });
    this.#panels.classList.toggle("small", rows.length <= 12);
  }

  /** @param {ContestInfo} contest */
  #besideStandings(contest) {
    const { ranked, heat, connections } = this.#feed;
    if (contest.state === "finished") {
      refill(this.#aside, [ranked, contest.played], () => podium(contest.played ? ranked : []));
      return this.#aside;
    }
    if (contest.state === "waiting") {
      // A server that was restarted may have another address.
      refill(this.#aside, [contest.uid, connections], () => [contestJoining(contest)]);
      return this.#aside;
    }
    this.#groups.update(heat);
    return this.#groups.element;
  }
}

/** @param {ContestInfo} contest */
function closingLine({ closes_at, play }) {
  if (!closes_at) return null;
  return play === "hosted"
    ? t("Hand in until {time}", { time: dayAndTime(closes_at) })
    : t("Starts by itself on {time}", { time: dayAndTime(closes_at) });
}
