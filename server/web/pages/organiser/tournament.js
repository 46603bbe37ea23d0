// One league or contest on the organiser's page.
import { poll } from "../../lib/api.js";
import { h, panel, refill, setText } from "../../lib/dom.js";
import { t } from "../../lib/locale.js";
import { stateBadge } from "../../lib/shell.js";
import { NoticeBand } from "../../parts/notice.js";
import { ContestParts } from "./contest.js";
import { absence } from "./deletion.js";
import { LeagueParts } from "./league.js";
import { Log } from "./log.js";
import { Orders } from "./orders.js";
import { Players } from "./players.js";
import { resultsPanel } from "./results.js";
import { REFRESH_MS } from "./session.js";
import { Timing } from "./timing.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Notice } from "../../lib/explain.js" */
/** @import { AnyFeed, Tournament } from "../../lib/feed.js" */
/** @import { Offer } from "./orders.js" */
/** @import { Format } from "./results.js" */
/** @import { Pace } from "./timing.js" */

/**
 * What the panels of a league and of a contest do not share.
 * @typedef {object} OwnParts
 * @property {AnyFeed} feed
 * @property {Element[]} progress How far it has come.
 * @property {(players: Players) => Child[]} panels Those that only this kind has.
 * @property {() => Status | null} update Brings those up to date. It returns nothing while the feed has nothing.
 * @property {() => Promise<void>} refresh Fetches what only the organiser may see.
 * @property {() => void} playedOn Called once the server has taken "Play on without the missing".
 * @property {(player: { seat: number, name: string }, onOrder: () => unknown) => void} showReceipts
 */

/**
 * @typedef {object} Status
 * @property {string} settings
 * @property {Pace} pace
 * @property {Notice | null} note
 * @property {Offer} offer
 * @property {Format[]} formats Those that its record comes in.
 */

export class TournamentPanel {
  element = h("div", { class: "stack" });
  #notices = new NoticeBand();
  #badge = h("span");
  #settings = h("p", { class: "hint" });
  /** @type {OwnParts} */
  #own;
  #tournament;
  #orders;
  #timing;
  #players;
  #log;

  /**
   * @param {Tournament} tournament
   * @param {AbortSignal} left Tells that the page has turned to something else.
   * @param {() => unknown} onOrder
   */
  constructor(tournament, left, onOrder) {
    const changed = () => Promise.all([onOrder(), this.#refresh()]);
    const Parts = tournament.kind === "league" ? LeagueParts : ContestParts;
    this.#tournament = tournament;
    this.#own = new Parts(tournament.id, () => this.#render());
    this.#orders = new Orders(tournament, changed, () => this.#own.playedOn());
    this.#timing = new Timing(tournament);
    this.#players = new Players(tournament, changed, (player) => this.#own.showReceipts(player, changed));
    this.#log = new Log(tournament);
    left.addEventListener("abort", () => this.#own.feed.close());
    poll(REFRESH_MS, () => this.#refresh(), left);
  }

  async #refresh() {
    try {
      await Promise.all([this.#own.refresh(), this.#log.refresh()]);
      const { info } = this.#own.feed;
      await this.#players.refresh(`${info?.uid} ${info?.seats} ${this.#log.length}`);
    } catch {
      // The feed says why the server does not answer, and the next refresh tries again.
    }
  }

  #render() {
    const { info, standings, state, warning, refusal } = this.#own.feed;
    const status = this.#own.update();
    if (!info || !status) return refill(this.element, String(refusal), () => absence(this.#tournament, refusal));
    refill(this.element, info.uid, () => this.#layout(status));
    this.#notices.show({ warning, note: status.note });
    refill(this.#badge, state, () => [state && stateBadge(state)]);
    setText(this.#settings, status.settings);
    this.#orders.update(info.state, status.offer);
    this.#timing.update(status.pace);
    this.#timing.element.hidden = info.state === "finished";
    this.#players.update(info.state, standings);
  }

  /** @param {Status} status */
  #layout({ formats }) {
    const { kind, id } = this.#tournament;
    const board = h("a", { class: "button", href: `/${kind}s/${id}`, target: "_blank" }, t("Open the board ↗"));
    return [
      this.#notices.element,
      panel("controls", [id, this.#badge, board], this.#settings, ...this.#own.progress, this.#orders.element),
      ...this.#own.panels(this.#players),
      this.#players.element,
      h("div", { class: "pair" }, this.#timing.element, resultsPanel(this.#tournament, formats)),
      this.#log.element,
    ];
  }
}
