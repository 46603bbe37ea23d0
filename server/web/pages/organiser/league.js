// One league on the organiser's page.
import { call, hasCode, leagueRoute, poll } from "../../lib/api.js";
import { h, panel, refill, setText } from "../../lib/dom.js";
import { LOST, longestRoundMs, settingsLine, standstill } from "../../lib/explain.js";
import { Feed } from "../../lib/feed.js";
import { duration, whole } from "../../lib/format.js";
import { stateBadge } from "../../lib/shell.js";
import { NoticeBand } from "../../parts/notice.js";
import { Progress } from "../../parts/progress.js";
import { Log } from "./log.js";
import { Orders, TELL_FOR_MS, absence } from "./orders.js";
import { Players } from "./players.js";
import { resultsPanel } from "./results.js";
import { REFRESH_MS, order } from "./session.js";
import { Timing } from "./timing.js";

/** @import { Notice } from "../../lib/explain.js" */
/** @import { League } from "../../lib/types.js" */
/** @import { Tournament } from "./session.js" */

export class LeaguePanel {
  element = h("div", { class: "stack" });
  #notices = new NoticeBand();
  #progress = new Progress();
  #badge = h("span");
  #settings = h("p", { class: "hint" });
  /** The round in which "Play on without the missing" was pressed, and when it was last seen open. */
  #playedOn = { round: 0, time: -Infinity };
  /** @type {Tournament} */
  #tournament;
  #orders;
  #timing;
  #players;
  #log;
  #feed;

  /**
   * @param {string} id
   * @param {AbortSignal} left Tells that the page has turned to something else.
   * @param {() => unknown} onOrder
   */
  constructor(id, left, onOrder) {
    const route = leagueRoute(id);
    const changed = () => Promise.all([onOrder(), this.#refresh()]);
    this.#tournament = { kind: "league", id, route };
    this.#orders = new Orders(this.#tournament, changed);
    this.#timing = new Timing((changes) => order("PATCH", route, changes));
    this.#players = new Players(this.#tournament, changed, ({ seat }) => open(`/leagues/${id}/players/${seat}`));
    this.#log = new Log(this.#tournament);
    this.#feed = new Feed(id, { history: false }, () => this.#update());
    const ticker = setInterval(() => this.#progress.update(this.#feed), 200);
    left.addEventListener("abort", () => {
      this.#feed.close();
      clearInterval(ticker);
    });
    poll(REFRESH_MS, () => this.#refresh(), left);
  }

  /** Fetches what the feed does not carry, since only the organiser may see it. */
  async #refresh() {
    try {
      const { uid, seats } = await call("GET", this.#tournament.route);
      await this.#log.refresh();
      await this.#players.refreshRoster(`${uid} ${seats} ${this.#log.length}`);
    } catch (error) {
      if (!this.#feed.league || hasCode(error, "not_found"))
        refill(this.element, String(error), () => absence(this.#tournament, error));
    }
  }

  #update() {
    const { league, standings, link, state } = this.#feed;
    if (!league) return;
    refill(this.element, league.uid, () => this.#layout(league));
    const isPlaying = state === "running" || state === "held";
    const warning = link === "lost" ? LOST : standstill(league);
    this.#notices.show({ warning, note: isPlaying && this.#playOnNotice(league) });
    refill(this.#badge, state, () => [state && stateBadge(state)]);
    setText(this.#settings, settingsLine(league));
    this.#progress.update(this.#feed);
    this.#progress.element.hidden = league.state === "waiting";
    this.#timing.update(league);
    this.#timing.element.hidden = league.state === "finished";
    this.#players.update(
      league.state,
      standings.map((row) => ({ ...row, score: whole(row.score) })),
    );

    // No order can make a full disk take a round.
    const canPlayOn = league.state === "held" && league.hold !== "store";
    const playOn = () => {
      const round = league.played + 1;
      return this.#orders.button("Play on without the missing", "resume", () => {
        this.#playedOn = { round, time: performance.now() };
        this.#update();
      });
    };
    const replay = () =>
      h("a", { class: "button", href: `/leagues/${league.id}/replay`, target: "_blank" }, "Replay ↗");
    this.#orders.update(league.state, {
      again: league.room === undefined,
      key: canPlayOn && league.played,
      more: () => [canPlayOn && playOn(), league.state === "finished" && replay()],
    });
  }

  /**
   * @param {League} league
   * @returns {Notice | null}
   */
  #playOnNotice(league) {
    const { played, hold } = league;
    const { round, time } = this.#playedOn;
    if (played >= round)
      return performance.now() < time + TELL_FOR_MS ? ["Played on", `Round ${whole(round)} has closed.`] : null;
    this.#playedOn.time = performance.now();
    if (this.#feed.open?.answered.length)
      return ["Playing on", `Round ${whole(round)} is about to close without the missing.`];
    const next =
      hold === "pause"
        ? "The players may still be coming back from the pause. Press again once someone has answered."
        : `After the first number the others get ${duration(longestRoundMs(league))}, and then it closes without the missing.`;
    return [`Nobody has answered round ${whole(round)}`, `There is nothing to score yet. ${next}`];
  }

  /** @param {League} league */
  #layout({ id, wildcard, factor }) {
    const board = h("a", { class: "button", href: `/leagues/${id}`, target: "_blank" }, "Open the board ↗");
    const isClassic = wildcard === 0 && factor === 0.618;
    return [
      this.#notices.element,
      panel(
        "controls",
        [id, this.#badge, board],
        this.#settings,
        this.#progress.element,
        this.#progress.attendance,
        this.#orders.element,
      ),
      this.#players.element,
      h(
        "div",
        { class: "pair" },
        this.#timing.element,
        resultsPanel(this.#tournament, isClassic ? ["jsonl", "csv", "classic"] : ["jsonl", "csv"]),
      ),
      this.#log.element,
    ];
  }
}
