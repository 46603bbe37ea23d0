// A contest on the projector: the lobby, then the standings beside the groups that are playing, then the podium.
import { call, hasCode, poll } from "../lib/api.js";
import { contestLine, contestRoute, contestStandstill, firstWait, msToGo } from "../lib/contests.js";
import { arrange, h, refill, setText } from "../lib/dom.js";
import { LOST, failure } from "../lib/explain.js";
import { count, dayAndTime, duration, whole } from "../lib/format.js";
import { keepScreenOn, setHeading, setLinks, showMessage, showPage } from "../lib/shell.js";
import { withoutRemoved } from "../lib/standings.js";
import { organiserToken, seatToken } from "../lib/tokens.js";
import { Groups } from "../parts/groups.js";
import { contestJoining } from "../parts/join.js";
import { Lobby, startControls } from "../parts/lobby.js";
import { NoticeBand } from "../parts/notice.js";
import { podium } from "../parts/podium.js";
import { Rankings } from "../parts/rankings.js";
import { NO_RUNNER } from "../parts/runners.js";

/** @import { Notice } from "../lib/explain.js" */
/** @import { Contest, ContestStanding, Group, HomeContest } from "../lib/types.js" */

/** @typedef {{ contest: Contest, standings: ContestStanding[], heat: { heat: number | null, groups: Group[], more: number }, lacksRunner: boolean }} Scene */

const REFRESH_MS = 1000;
const RULES =
  "Each heat deals you into small groups, and each group plays a league. Your score is your mean over the heats.";

/** @param {string} id */
export async function show(id) {
  const page = new ContestPage(id);
  keepScreenOn();
  const token = seatToken(id).get();
  /** @type {{ contests: HomeContest[] } | null} */
  const home = token ? await call("GET", "/v1/home", { token }).catch(() => null) : null;
  const you = home?.contests.find((contest) => contest.id === id)?.seat;

  poll(REFRESH_MS, async () => {
    try {
      page.update(await load(id, you), you);
    } catch (error) {
      if (!hasCode(error, "not_found")) return page.update(null, you, failure(error));
      setHeading(id);
      showMessage("There is no such contest", "Check the address. If it is yet to be made, it appears here by itself.");
    }
  });
}

/**
 * @param {string} id
 * @param {number | undefined} you
 * @returns {Promise<Scene>}
 */
async function load(id, you) {
  const route = contestRoute(id);
  // First, so that a finished contest never comes with standings from before its last heat.
  const contest = await call("GET", route);
  const [{ rankings }, heat] = await Promise.all([
    call("GET", `${route}/rankings`),
    call("GET", `${route}/groups${you === undefined ? "" : `?seat=${you}`}`),
  ]);
  const standings = rankings.map((/** @type {any} */ row) => ({
    ...row,
    // Before anyone has played, the mark would stand on every row.
    tied: row.tied_with_next && row.leagues > 0,
    interval: row.score_interval ?? null,
  }));
  const needsRunner = contest.play === "hosted" && contest.state !== "finished";
  const lacksRunner = needsRunner && !(await call("GET", "/v1/runners")).runners;
  return { contest, standings: withoutRemoved(standings), heat, lacksRunner };
}

class ContestPage {
  #notices = new NoticeBand();
  #lobby = new Lobby();
  #rankings = new Rankings(null, "Standings");
  #groups = new Groups();
  #aside = h("section", { class: "panel aside" });
  #panels = h("div", { class: "board contest" });
  #title = h("strong");
  #bar = h("progress", { "aria-label": "Heats played" });
  #finish = h("span", { class: "finish" });
  #progress = h("div", { class: "progress" }, this.#title, this.#bar, this.#finish);
  /** @type {Scene | null} */
  #scene = null;
  /** Counts the outages, after each of which the server's address may be another. */
  #outages = 0;
  #isLive = true;
  #id;

  /** @param {string} id */
  constructor(id) {
    this.#id = id;
  }

  /**
   * @param {Scene | null} scene Null if it could not be read.
   * @param {number | undefined} you
   * @param {Notice} [why] it could not.
   */
  update(scene, you, why = LOST) {
    if (scene && !this.#isLive) this.#outages += 1;
    this.#isLive = scene !== null;
    this.#scene = scene ?? this.#scene;
    if (!this.#scene) return showMessage(...why);

    const { contest, heat } = this.#scene;
    const { id, state, play } = contest;
    const showsPresence = this.#isLive && state !== "finished" && play === "connected";
    const standings = this.#scene.standings.map((row) => (showsPresence ? row : { ...row, status: undefined }));
    setHeading(this.#id, this.#isLive ? (contest.held ? "held" : state) : "offline");
    setLinks(["My home", "/home"], organiserToken.get() !== null && ["Organise", `/organiser?contest=${id}`]);
    const standstill = contestStandstill(contest) ?? (this.#scene.lacksRunner && NO_RUNNER);
    this.#notices.show({ warning: this.#isLive ? standstill : why, note: firstWait(contest, standings) });

    const key = [contest.uid, this.#outages];
    const join = () => contestJoining(contest);
    const startsAt =
      contest.closes_at &&
      `${play === "hosted" ? "Hand in until" : "Starts by itself on"} ${dayAndTime(contest.closes_at)}`;
    if (state === "waiting" && play === "connected") {
      const start = () => startControls(contestRoute(id), `/organiser?contest=${id}`, startsAt);
      const settings = contestLine(contest);
      this.#lobby.update({ key, isLive: this.#isLive, players: standings, rules: RULES, settings, join, start });
      return showPage("lobby", this.#notices.element, this.#lobby.element);
    }

    this.#showProgress(contest, startsAt);
    // A bot is on the ladder from its first league.
    const ranked = state === "waiting" ? standings.filter(({ leagues }) => leagues) : standings;
    const entrants = count(standings.length, "entrant");
    const who = state === "waiting" ? `${whole(ranked.length)} of ${entrants} on the ladder` : entrants;
    this.#rankings.update(ranked, { legend: `${who} · mean points, 95% interval`, you });
    this.#panels.classList.toggle("small", ranked.length <= 12);
    if (state === "finished")
      refill(this.#aside, [standings, contest.played], () => podium(contest.played ? standings : []));
    else if (state === "waiting") refill(this.#aside, key, () => [join()]);
    else this.#groups.update(heat);
    const isPlaying = state !== "finished" && state !== "waiting";
    arrange(this.#panels, [this.#rankings.element, isPlaying ? this.#groups.element : this.#aside]);
    showPage("board", this.#progress, this.#notices.element, this.#panels);
  }

  /**
   * @param {Contest} contest
   * @param {string | null | undefined} startsAt
   */
  #showProgress(contest, startsAt) {
    const { state, played, heats, held } = contest;
    const heat = `Heat ${whole(Math.min(played + 1, heats))} of ${whole(heats)}`;
    setText(
      this.#title,
      state === "waiting" ? "Ladder" : state === "finished" ? `${count(played, "heat")} played` : heat,
    );
    this.#bar.value = played / heats;
    this.#bar.classList.toggle("endless", state === "waiting");
    const ms = this.#isLive && state === "running" && !held && msToGo(contest);
    const left = ms ? `about ${duration(ms)} to go` : "";
    setText(
      this.#finish,
      state === "waiting" ? (startsAt ?? "These leagues do not count: the final is played afresh") : left,
    );
  }
}
