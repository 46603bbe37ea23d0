// A contest in words.
import { clock, count, duration, nameList, whole } from "./format.js";

/** @import { Notice } from "./explain.js" */
/** @import { Contest, ContestStanding, RoundRange } from "./types.js" */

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
  return held ? ["Held", "Too few players are connected. Play goes on when they are back."] : null;
}

/**
 * The time still needed. Before a heat has ended, the server can only guess at it.
 * @param {Contest} contest
 */
export function msToGo({ played, estimate_s }) {
  return played && estimate_s ? estimate_s * 1000 : null;
}

/**
 * @param {Pick<ContestStanding, "name" | "status">[]} standings
 * @returns {string} The names of those who are not connected. It is empty if all are.
 */
export function absentees(standings) {
  const names = standings.filter((row) => row.status === "offline").map((row) => row.name);
  return nameList(names, 5);
}

/**
 * Says why a contest that has been started has no heat yet, if so.
 * @param {Contest} contest
 * @param {Parameters<typeof absentees>[0]} standings
 * @returns {Notice | null}
 */
export function firstWait({ state, play, played, heat, held, league }, standings) {
  const isWaiting = state === "running" && play === "connected" && !played && !heat && !held;
  const missing = isWaiting && absentees(standings);
  if (!missing) return null;
  return [`Waiting up to ${duration(league.patience_ms)}`, `for ${missing}. Whoever comes later joins the next heat.`];
}

/**
 * Why an entrant had no league in a heat.
 * @param {Contest["play"]} play
 */
export function whyNotDealt(play) {
  return play === "hosted" ? "had no working hand-in" : "not connected when the heat was dealt";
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
