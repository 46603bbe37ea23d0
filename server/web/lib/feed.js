// A league or a contest as it is now, across restarts of the server and drops of the network.
import { LOST, failure } from "./explain.js";
import { withoutRemoved } from "./standings.js";

/** @import { ContestInfo, LeagueInfo, SeatStatus } from "#api" */
/** @import { ApiError } from "./api.js" */
/** @import { Notice } from "./explain.js" */

/** @typedef {{ kind: "league" | "contest", id: string }} Tournament A league or a contest. */

/**
 * What the rankings of both kinds say of a seat.
 * @typedef {object} FeedRow
 * @property {number} seat
 * @property {string} name
 * @property {number} score
 * @property {number} [missed]
 * @property {boolean} [builtin]
 * @property {SeatStatus} [status]
 */

/** @typedef {Feed<LeagueInfo | ContestInfo, FeedRow>} AnyFeed */

/**
 * `LeagueFeed` and `ContestFeed` add how the news arrives.
 * @template {LeagueInfo | ContestInfo} Info
 * @template {FeedRow} Row
 */
export class Feed {
  /** @type {"connecting" | "live" | "lost" | "missing"} */
  link = "connecting";
  /** @type {ApiError | null} Why the link is not live, if the server said. */
  refusal = null;
  /** Counts up with each connection. What else a page asked of the server may have changed in between. */
  connections = 0;
  /** @type {Info | null} */
  info = null;
  /** @type {Row[]} Every seat, best first. */
  standings = [];
  /** @type {Row[]} The same without the removed. */
  ranked = [];
  /** @type {number | undefined} The seat of the person who is looking. Only the feed of a board finds it. */
  you;

  /** @type {Row[]} As the server sent them. */
  #rows = [];
  #frame = 0;
  #closed = new AbortController();
  #onChange;

  /**
   * @param {Tournament} tournament
   * @param {() => void} onChange Called at most once a frame.
   */
  constructor({ kind, id }, onChange) {
    this.kind = kind;
    this.id = id;
    this.closed = this.#closed.signal;
    this.#onChange = onChange;
  }

  /** @returns {string | undefined} What can truly be said of it now. */
  get state() {
    return this.link === "lost" ? "offline" : this.info?.state;
  }

  /** @returns {Notice | null} Why nothing is moving, if so. */
  get warning() {
    if (this.link !== "lost") return this.standstill;
    return this.refusal?.retry === false ? failure(this.refusal) : LOST;
  }

  /** @returns {Notice | null} Why nothing is moving although the server answers. */
  get standstill() {
    return null;
  }

  /** Without the server, nobody knows who is connected. And everybody leaves at the end, which is no news. */
  get showsPresence() {
    return this.link === "live" && this.info?.state !== "finished";
  }

  close() {
    this.#closed.abort();
    cancelAnimationFrame(this.#frame);
  }

  /**
   * @protected
   * @param {Info} info
   * @param {Row[]} rows
   */
  receive(info, rows) {
    if (this.link === "lost") dispatchEvent(new Event("reconnected"));
    if (this.link !== "live") this.connections += 1;
    const isNews = rows !== this.#rows || info !== this.info || this.link !== "live";
    this.link = "live";
    this.refusal = null;
    this.info = info;
    this.#rows = rows;
    if (isNews) this.#listStandings();
    this.changed();
  }

  /**
   * @protected
   * @param {ApiError | null} refusal
   */
  lose(refusal) {
    this.refusal = refusal;
    this.link = refusal?.code === "not_found" ? "missing" : "lost";
    if (this.link === "missing") this.info = null;
    this.#listStandings();
    this.changed();
  }

  /** @protected */
  changed() {
    cancelAnimationFrame(this.#frame);
    if (!this.closed.aborted) this.#frame = requestAnimationFrame(() => this.#onChange());
  }

  #listStandings() {
    this.standings = this.showsPresence ? this.#rows : this.#rows.map(withoutPresence);
    this.ranked = withoutRemoved(this.standings);
  }
}

/**
 * @template {FeedRow} Row
 * @param {Row} row
 * @returns {Row}
 */
function withoutPresence(row) {
  return row.status === "removed" ? row : { ...row, status: undefined };
}
