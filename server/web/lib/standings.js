// The rankings at an earlier round. The server ranks the present; for a replay at any speed, the page counts back.

/** @import { Timeline } from "./timeline.js" */
/** @import { ChartPoint, Standing } from "#api" */

/** @typedef {Standing & { joinedAfter: number }} BoardRow `joinedAfter` is how many rounds had closed when it came. */

/**
 * @param {Standing} row
 * @param {number} closedRounds How many the league has.
 * @returns {BoardRow}
 */
export function boardRow(row, closedRounds) {
  return { ...row, joinedAfter: closedRounds - row.played - (row.missed ?? 0) };
}

/**
 * A removed player has no rank, and is on no board.
 * @template {{ status?: string }} Row
 * @param {Row[]} standings
 */
export function withoutRemoved(standings) {
  return standings.filter((row) => row.status !== "removed");
}

/**
 * The standings with these rounds played (direction 1) or taken back (−1). They are yet to be ranked.
 * @param {BoardRow[]} standings
 * @param {ChartPoint[]} rounds
 * @param {1 | -1} direction
 * @returns {BoardRow[]}
 */
export function shifted(standings, rounds, direction) {
  const bySeat = new Map(standings.map((row) => [row.seat, { ...row, tied_with_next: false }]));
  for (const { points, seats } of rounds.flatMap((closed) => closed.awards)) {
    for (const seat of seats) {
      const row = bySeat.get(seat);
      if (row) row.score += direction * points;
    }
  }
  return [...bySeat.values()];
}

/**
 * Those who had a seat in this round, best first. Equal scores share a rank. The pages rank nowhere else.
 * @param {BoardRow[]} standings With the scores after that round.
 * @param {number} round
 * @returns {BoardRow[]}
 */
export function ranked(standings, round) {
  const rows = standings.filter((row) => row.joinedAfter < round).sort((a, b) => b.score - a.score || a.seat - b.seat);
  let rank = 0;
  return rows.map((row, index) => {
    if (row.score !== rows[index - 1]?.score) rank = index + 1;
    return { ...row, rank };
  });
}

/**
 * How many places each seat has climbed lately. The span grows with the league, since one round of a thousand moves nobody.
 * @param {Timeline} timeline
 * @param {BoardRow[]} standings
 * @param {number} round
 */
export function movement(timeline, standings, round) {
  const span = movementSpan(round);
  const before = ranked(shifted(standings, timeline.between(round - span, round), -1), round - span);
  const ranks = new Map(before.map((row) => [row.seat, row.rank]));
  const climbed = new Map(standings.map((row) => [row.seat, (ranks.get(row.seat) ?? row.rank) - row.rank]));
  return { span, climbed };
}

/** @param {number} round */
function movementSpan(round) {
  if (round <= 30) return 1;
  return round <= 300 ? 10 : 100;
}
