// The closed rounds that a page knows, and what the charts work out from them.

/** @import { ChartRound, Standing } from "./types.js" */

/** Consecutive rounds. It need not begin at round 1. */
export class Timeline {
  /** @type {ChartRound[]} */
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

  /** @param {ChartRound[]} rounds In order. Rounds that are known already are skipped. */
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
 * @param {ChartRound} closed
 * @param {number} seat
 */
export function awardOf(closed, seat) {
  return closed.awards.find((award) => award.seats.includes(seat));
}

/** @param {ChartRound} closed */
export function winnerCount(closed) {
  return closed.awards.reduce((sum, award) => sum + (award.won ? award.seats.length : 0), 0);
}

/**
 * The scores of some seats before these rounds and after each of them, counted back from their scores now.
 * @param {ChartRound[]} rounds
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

/**
 * The standings with these rounds played (direction 1) or taken back (−1), ranked afresh.
 * @param {Standing[]} standings
 * @param {ChartRound[]} rounds
 * @param {1 | -1} direction
 * @returns {Standing[]}
 */
export function shifted(standings, rounds, direction) {
  const bySeat = new Map(standings.map((row) => [row.seat, { ...row, tied: false }]));
  for (const closed of rounds) {
    for (const { points, won, seats } of closed.awards) {
      for (const seat of seats) {
        const row = bySeat.get(seat);
        if (!row) continue;
        row.score += direction * points;
        row.wins += won ? direction : 0;
      }
    }
  }
  const rows = [...bySeat.values()].sort((a, b) => b.score - a.score || a.seat - b.seat);
  rows.forEach((row, index) => {
    row.rank = rows[index - 1]?.score === row.score ? rows[index - 1].rank : index + 1;
  });
  return rows;
}

/**
 * How many places each seat has climbed lately. The span grows with the league, since one round of a thousand moves nobody.
 * @param {Timeline} timeline
 * @param {Standing[]} standings
 * @param {number} round
 */
export function movement(timeline, standings, round) {
  const span = round <= 30 ? 1 : round <= 300 ? 10 : 100;
  // Before round 1 everybody is first, and falling from there is no news.
  const before = round > 1 ? shifted(standings, timeline.between(round - span, round), -1) : standings;
  const ranks = new Map(before.map((row) => [row.seat, row.rank]));
  return { span, climbed: new Map(standings.map((row) => [row.seat, (ranks.get(row.seat) ?? row.rank) - row.rank])) };
}
