// How fast a league is going, by watching it.

/** @import { LeagueInfo } from "#api" */

const WINDOW_MS = 20_000;
const FEWEST_SAMPLES = 6;

export class Speed {
  /** @type {{ time: number, played: number }[]} */
  #samples = [];
  #conditions = "";

  /**
   * @param {LeagueInfo} league
   * @param {number} now
   */
  observe(league, now) {
    const conditions = [league.uid, league.state, league.pace_ms, league.deadline_ms].join();
    if (conditions !== this.#conditions) {
      // The round that is open began at an unknown time, so it is no sample.
      this.#conditions = conditions;
      this.#samples = [{ time: NaN, played: league.played }];
    }
    if (league.played === this.#samples.at(-1)?.played) return;
    this.#samples.push({ time: now, played: league.played });
    if (Number.isNaN(this.#samples[0].time)) this.#samples.shift();
    while (this.#samples.length > FEWEST_SAMPLES && now - this.#samples[0].time > WINDOW_MS) this.#samples.shift();
  }

  /** Null until two rounds were seen to close. */
  get msPerRound() {
    const first = this.#samples[0];
    const last = this.#samples.at(-1);
    return last && last !== first ? (last.time - first.time) / (last.played - first.played) : null;
  }
}
