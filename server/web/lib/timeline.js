// The closed rounds that a page knows, and what the charts work out from them.

/** @import { ChartPoint, Standing } from "#api" */

/** Consecutive rounds. It need not begin at round 1. */
export class Timeline {
  /** @type {ChartPoint[]} */
  #rounds = [];
  #capacity;

  /** @param {number} [capacity] The oldest rounds are dropped beyond this many. */
  constructor(capacity = Infinity) {
    this.#capacity = capacity;
  }

  get first() {
    return this.#rounds[0]?.round ?? 1;
  }

  get last() {
    return this.#rounds.at(-1)?.round ?? 0;
  }

  /** @param {ChartPoint[]} rounds In order. Rounds that are known already are skipped. */
  add(rounds) {
    for (const closed of rounds) {
      if (closed.round > this.last + 1) this.#rounds = [];
      if (closed.round > this.last) this.#rounds.push(closed);
    }
    this.#rounds.splice(0, Math.max(0, this.#rounds.length - this.#capacity));
  }

  /**
   * The known rounds after `after`, up to and with `until`.
   * @param {number} after
   * @param {number} until
   */
  between(after, until) {
    return this.#rounds.slice(Math.max(0, after + 1 - this.first), Math.max(0, until + 1 - this.first));
  }
}

/**
 * @param {ChartPoint} closed
 * @param {number} seat
 */
export function awardOf(closed, seat) {
  return closed.awards.find((award) => award.seats.includes(seat));
}

/** @param {ChartPoint} closed */
export function winnersOf(closed) {
  return closed.awards.flatMap((award) => (award.won ? award.seats : []));
}

/**
 * The scores of some seats before these rounds and after each of them, counted back from their scores now.
 * @param {ChartPoint[]} rounds
 * @param {Pick<Standing, "seat" | "score">[]} standings
 */
export function scorePaths(rounds, standings) {
  return standings.map(({ seat, score }) => {
    const path = new Float64Array(rounds.length + 1);
    path[rounds.length] = score;
    for (let index = rounds.length - 1; index >= 0; index--) {
      path[index] = path[index + 1] - (awardOf(rounds[index], seat)?.points ?? 0);
    }
    return path;
  });
}
