// A contest, which has no stream: the feed asks once a second.
import { ApiError, call, poll } from "./api.js";
import { NO_RUNNER, contestStandstill } from "./contests.js";
import { isForPeople } from "./explain.js";
import { Feed } from "./feed.js";
import { seatToken } from "./tokens.js";

/** @import { ContestInfo, ContestStanding, LatestGroups } from "#api" */

/** @typedef {Omit<ContestStanding, "status"> & Partial<Pick<ContestStanding, "status">>} ContestRow */

const REFRESH_MS = 1000;
/** The next heat is dealt at once, so people would otherwise never see how theirs ended. */
const HEAT_RESULT_MS = 8000;

/** @extends {Feed<ContestInfo, ContestRow>} */
export class ContestFeed extends Feed {
  /** @type {LatestGroups} Only the feed of a board fills it. */
  heat = { groups: [], more: 0 };

  /** The heat that has just closed, and until when the board stays on it. */
  #closedHeat = { heat: 0, until: 0 };
  #lacksRunner = false;
  /** Counts the refreshes, so that a slow one cannot undo a later one. */
  #asked = 0;
  #forBoard;

  /**
   * @param {string} id
   * @param {() => void} onChange
   */
  constructor(id, onChange, { forBoard = false } = {}) {
    super({ kind: "contest", id }, onChange);
    this.#forBoard = forBoard;
    poll(REFRESH_MS, () => this.refresh(), this.closed);
  }

  get state() {
    return this.link === "live" && this.info?.held ? "held" : super.state;
  }

  get standstill() {
    return (this.info && contestStandstill(this.info)) ?? (this.#lacksRunner ? NO_RUNNER : null);
  }

  /** Hosted bots are never connected. */
  get showsPresence() {
    return super.showsPresence && this.info?.play === "connected";
  }

  async refresh() {
    const { id } = this;
    const turn = ++this.#asked;
    try {
      // The contest comes first, so that a finished one never has the standings from before its last heat.
      const contest = await call("GET /v1/contests/{id}", { id });
      const { rankings } = await call("GET /v1/contests/{id}/rankings", { id });
      if (this.#forBoard) await this.#refreshBoard(contest);
      if (turn === this.#asked) this.receive(contest, rankings);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (turn === this.#asked) this.lose(error);
    }
  }

  /** @param {ContestInfo} contest */
  async #refreshBoard({ id, uid, play, state, played, league }) {
    if (this.link !== "live" || uid !== this.info?.uid) this.you = await ownSeat(id);
    const hasHeatClosed = uid === this.info?.uid && played > this.info.played;
    if (hasHeatClosed && play === "connected" && isForPeople(league))
      this.#closedHeat = { heat: played, until: performance.now() + HEAT_RESULT_MS };
    const heat = performance.now() < this.#closedHeat.until ? this.#closedHeat.heat : undefined;
    this.heat = await call("GET /v1/contests/{id}/groups", { id, seat: this.you, heat });
    const needsRunner = play === "hosted" && state !== "finished";
    this.#lacksRunner = needsRunner && (await call("GET /v1/runners")).runners === 0;
  }
}

/** @param {string} id */
async function ownSeat(id) {
  const token = seatToken(id).get();
  if (!token) return undefined;
  const home = await call("GET /v1/home", {}, { token }).catch(() => null);
  return home?.contests.find((contest) => contest.id === id)?.seat;
}
