// A league as its watch stream tells it.
import { ApiError, addressOf, call } from "./api.js";
import { standstill } from "./explain.js";
import { Feed } from "./feed.js";
import { boardRow } from "./standings.js";
import { Timeline } from "./timeline.js";
import { seatToken } from "./tokens.js";

/** @import { LeagueInfo, LeagueUpdate, OpenNow, Refusal, RoundResult, SeatRow } from "#api" */
/** @import { BoardRow } from "./standings.js" */

/** @typedef {OpenNow & { closesAt: number | null }} OpenRound `closesAt` is on the clock of `performance.now()`. */
/** @typedef {(Partial<LeagueUpdate> & { type: "update" }) | (Refusal & { type: "error" }) | { type: "ping" }} Message */

const KEPT_ROUNDS = 20_000;
/** The server speaks at least every ten seconds. */
const DEAD_AFTER_MS = 15_000;
/** A phone in a pocket should not cost the room's Wi-Fi anything. */
const HIDDEN_FOR_MS = 30_000;
const RETRY_MS = 1000;

/**
 * The token that this browser has for a league. A contest's token opens its leagues too.
 * @param {LeagueInfo} league
 */
export function ownToken({ id, contest }) {
  return seatToken(contest?.id ?? id).get();
}

/**
 * @param {LeagueInfo} league
 * @returns {Promise<number | undefined>} Nothing for a spectator.
 */
export async function ownSeat(league) {
  const token = ownToken(league);
  if (!token) return undefined;
  const answer = await call("GET /v1/leagues/{id}/seat", { id: league.id }, { token }).catch(() => null);
  return answer?.seat;
}

/** @extends {Feed<LeagueInfo, BoardRow>} */
export class LeagueFeed extends Feed {
  /** @type {RoundResult | null} */
  result = null;
  /** @type {OpenRound | null} */
  open = null;
  /** Only the feed of a board fills it. */
  timeline = new Timeline(KEPT_ROUNDS);

  /** @type {SeatRow[]} By seat. */
  #players = [];
  /** @type {number[][]} */
  #figures = [];
  /** @type {BoardRow[]} */
  #rows = [];
  /** @type {WebSocket | null} */
  #socket = null;
  #timer = 0;
  #lastSeen = performance.now();
  #forBoard;

  /**
   * @param {string} id
   * @param {() => void} onChange
   */
  constructor(id, onChange, { forBoard = false } = {}) {
    super({ kind: "league", id }, onChange);
    this.#forBoard = forBoard;
    this.closed.addEventListener("abort", () => this.#hangUp());
    this.#connect();
  }

  get standstill() {
    return this.info && standstill(this.info);
  }

  #connect() {
    if (this.closed.aborted) return;
    const path = addressOf("GET /v1/leagues/{id}/watch", { id: this.id, marks: this.#forBoard });
    this.#socket = new WebSocket(location.origin.replace(/^http/, "ws") + path);
    this.#socket.onmessage = (event) => this.#read(JSON.parse(event.data));
    this.#socket.onclose = () => this.#drop(null);
    this.#expectNews();
  }

  #expectNews() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#drop(null), DEAD_AFTER_MS);
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onmessage = null;
    this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  /** @param {ApiError | null} refusal */
  #drop(refusal) {
    this.lose(refusal);
    this.#reconnect();
  }

  #reconnect() {
    this.#hangUp();
    // The wait is random, so that a room does not return all at once.
    const waitMs = RETRY_MS * (0.5 + Math.random());
    // A hidden page gets no frame, so it connects only once it is shown.
    this.#timer = setTimeout(() => requestAnimationFrame(() => this.#connect()), waitMs);
  }

  /** @param {Message} message */
  #read(message) {
    if (message.type === "error") return this.#drop(new ApiError(message));
    if (!document.hidden) this.#lastSeen = performance.now();
    if (this.info && performance.now() - this.#lastSeen > HIDDEN_FOR_MS) {
      this.link = "connecting";
      return this.#reconnect();
    }
    this.#expectNews();
    if (message.type === "update") this.#apply(message);
  }

  /** @param {Partial<LeagueUpdate>} update It holds only the parts that have changed. */
  #apply(update) {
    const league = update.league ?? this.info;
    if (!league) return;
    const isAnotherLeague = league.uid !== this.info?.uid;
    const isRestoredFromBackup = league.played < this.timeline.last;
    if (isAnotherLeague || (update.league && isRestoredFromBackup)) this.timeline = new Timeline(KEPT_ROUNDS);
    if (this.#forBoard && (isAnotherLeague || this.link !== "live")) this.#findOwnSeat(league);

    this.#players = update.players ?? this.#players;
    this.#figures = update.standings ?? this.#figures;
    if (update.league || update.players || update.standings)
      this.#rows = this.#figures.map((figures) => this.#row(figures, league));
    if (update.result !== undefined) this.result = update.result;
    if (update.open !== undefined) this.open = update.open && withClosingTime(update.open);
    if (update.marks) this.timeline.add(update.marks);
    this.receive(league, this.#rows);
  }

  /**
   * @param {number[]} figures
   * @param {LeagueInfo} league
   */
  #row([seat, rank, score, wins, played, missed, late, refused, tied], league) {
    const row = { ...this.#players[seat], rank, score, wins, played, missed, late, refused };
    return boardRow({ ...row, tied_with_next: tied === 1 }, league.played);
  }

  /** @param {LeagueInfo} league */
  async #findOwnSeat(league) {
    this.you = await ownSeat(league);
    this.changed();
  }
}

/**
 * @param {OpenNow} open
 * @returns {OpenRound} A held round may have no end.
 */
function withClosingTime(open) {
  return { ...open, closesAt: typeof open.left_ms === "number" ? performance.now() + open.left_ms : null };
}
