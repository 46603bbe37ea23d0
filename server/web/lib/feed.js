// A league as its watch stream tells it, across restarts of the server and drops of the network.
import { ApiError, leagueRoute } from "./api.js";
import { standingOf, withoutRemoved } from "./standings.js";
import { Timeline } from "./timeline.js";

/** @import { League, LiveStanding, OpenRound, Result } from "./types.js" */

const KEPT_ROUNDS = 20_000;
/** The server speaks at least every ten seconds. */
const DEAD_AFTER_MS = 15_000;
/** A phone in a pocket should not cost the room's Wi-Fi anything. */
const HIDDEN_FOR_MS = 30_000;
const RETRY_MS = 1000;

export class Feed {
  /** @type {"connecting" | "live" | "lost" | "missing"} */
  link = "connecting";
  /** @type {ApiError | null} Why the server closed the last connection, if it said. */
  refusal = null;
  /** @type {League | null} */
  league = null;
  /** @type {LiveStanding[]} Every seat, best first. */
  standings = [];
  /** @type {LiveStanding[]} The same without the removed. */
  ranked = [];
  /** Counts up with each connection. What else a page asked of the server may have changed in between. */
  connections = 0;
  /** @type {Result | null} */
  result = null;
  /** @type {OpenRound | null} */
  open = null;
  timeline = new Timeline(KEPT_ROUNDS);

  /** @type {Map<number, Pick<LiveStanding, "name" | "builtin" | "status">>} */
  #players = new Map();
  /** @type {number[][]} */
  #rows = [];
  /** @type {WebSocket | null} */
  #socket = null;
  #address;
  #onChange;
  #timer = 0;
  #frame = 0;
  #lastSeen = performance.now();
  #closed = false;

  /**
   * @param {string} id
   * @param {{ history: boolean }} options Whether to fill `timeline`.
   * @param {(feed: Feed) => void} onChange Called at most once a frame.
   */
  constructor(id, { history }, onChange) {
    this.#address = `${location.origin.replace(/^http/, "ws")}${leagueRoute(id)}/watch?marks=${history}`;
    this.#onChange = onChange;
    this.#connect();
  }

  /** What can truly be said of the league now. */
  get state() {
    return this.link === "lost" ? "offline" : this.league?.state;
  }

  close() {
    this.#closed = true;
    this.#hangUp();
    cancelAnimationFrame(this.#frame);
  }

  #connect() {
    const socket = new WebSocket(this.#address);
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#retry("lost");
    this.#socket = socket;
    this.#expectNews();
  }

  #expectNews() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#retry("lost"), DEAD_AFTER_MS);
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  /**
   * @param {Feed["link"]} link
   * @param {ApiError | null} [refusal]
   */
  #retry(link, refusal = null) {
    this.refusal = refusal;
    this.#hangUp();
    this.link = link;
    this.#listStandings();
    this.#changed();
    // Spread out, so that a room does not return all at once; and on a frame, which a hidden page never gets.
    this.#timer = setTimeout(
      () => requestAnimationFrame(() => this.#closed || this.#connect()),
      RETRY_MS * (0.5 + Math.random()),
    );
  }

  /** @param {any} message An `update` holds only the parts that have changed. */
  #receive(message) {
    if (message.type === "error") {
      if (message.code === "not_found") this.league = null;
      this.#retry(message.code === "not_found" ? "missing" : "lost", new ApiError(message.code, message.message));
      return;
    }

    if (!document.hidden) this.#lastSeen = performance.now();
    if (this.league && performance.now() - this.#lastSeen > HIDDEN_FOR_MS) {
      this.#retry("connecting");
      return;
    }
    this.#expectNews();
    if (message.type !== "update") return;
    if (this.link === "lost") dispatchEvent(new Event("reconnected"));
    if (this.link !== "live") this.connections += 1;
    this.link = "live";
    this.#apply(message);
    this.#changed();
  }

  /** @param {any} update */
  #apply({ league, players, standings, result, open, marks }) {
    if (league) {
      // Another league under the same id, or this one restored from a backup.
      if (league.uid !== this.league?.uid || league.played < this.timeline.last)
        this.timeline = new Timeline(KEPT_ROUNDS);
      this.league = league;
    }
    if (players) this.#players = new Map(players.map((/** @type {any} */ player) => [player.seat, player]));
    if (standings) this.#rows = standings;
    if (players || standings || league) this.#listStandings();
    if (result !== undefined) this.result = result;
    if (open !== undefined)
      this.open = open && { ...open, closesAt: open.left_ms === null ? null : performance.now() + open.left_ms };
    if (marks) this.timeline.add(marks);
  }

  #listStandings() {
    // Without the server, nobody knows who is connected. And everybody leaves a finished league, which is no news.
    const showsPresence = this.link === "live" && this.league?.state !== "finished";
    this.standings = this.#rows.map(([seat, rank, score, wins, played, missed, late, refused, tied]) => {
      const player = { name: "", ...this.#players.get(seat) };
      if (!showsPresence && player.status !== "removed") player.status = undefined;
      const row = { ...player, seat, rank, score, wins, played, missed, late, refused, tied_with_next: tied === 1 };
      return standingOf(row, this.league?.played ?? 0);
    });
    this.ranked = withoutRemoved(this.standings);
  }

  #changed() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#onChange(this));
  }
}
