// A contest in words.
import { clock, count, whole } from "./format.js";

/** @import { Notice } from "./explain.js" */
/** @import { Contest, RoundRange } from "./types.js" */

/** @param {string} id */
export function contestRoute(id) {
  return `/v1/contests/${id}`;
}

/** @param {Contest} contest */
export function contestLine({ heats, group_size, league, play }) {
  return [
    `${count(heats, "heat")} of ${count(league.rounds, "round")}`,
    group_size && `groups of ${group_size}`,
    play === "hosted" ? "hand in your code" : "play from your own machine",
  ]
    .filter(Boolean)
    .join(" · ");
}

/**
 * Why nothing is moving, if so.
 * @param {Contest} contest
 * @returns {Notice | null}
 */
export function contestStandstill({ state, held }) {
  if (state === "paused") return ["Paused", "The organiser has paused the contest."];
  return held ? ["Held", "Too few players are connected for the next heat. Play goes on when they are back."] : null;
}

/**
 * "offline, rounds 31–80, 14:02–14:05"
 * @param {RoundRange} range
 */
export function rangeText({ outcome, first_round, last_round, from, to }) {
  const rounds =
    first_round === last_round ? `round ${whole(first_round)}` : `rounds ${whole(first_round)}–${whole(last_round)}`;
  const times = [...new Set([from, to].flatMap((time) => (time ? [clock(time)] : [])))].join("–");
  return [outcome === "silent" ? "sent nothing" : outcome, rounds, times].filter(Boolean).join(", ");
}
