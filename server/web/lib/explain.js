// A league's state in words.
import { ApiError } from "./api.js";
import { count, duration, nameList, whole } from "./format.js";
import { winnersOf } from "./timeline.js";

/** @import { ChartPoint, LeagueInfo, OpenNow, Standing } from "#api" */

/** @typedef {[title: string, text: string]} Notice */

/** What is going on comes first in a list. */
export const STATE_ORDER = ["running", "held", "paused", "waiting", "finished"];

/** @type {Record<string, string>} */
const HOLDS = {
  no_submissions: "No player has sent a number this round. Play goes on when they do.",
  quorum:
    "Too few of the last round’s players have answered; the network may be down. Play goes on when they are back.",
  restart: "The server was restarted, and nothing was lost. Play goes on when the players are back.",
  pause: "The pause is over. Play goes on when the players have answered.",
  suspended: "The server’s computer was asleep. Play goes on when the players are back.",
  store: "The server cannot write to its database; the disk may be full. Play goes on when it can.",
};

/** @type {Notice} */
export const LOST = ["Reconnecting", "The server does not answer. This page catches up by itself when it is back."];

/**
 * Why a page cannot be brought up to date. A server that refuses, as for a damaged league, has answered.
 * @param {unknown} error
 * @returns {Notice}
 */
export function failure(error) {
  return error instanceof ApiError && error.code !== "unreachable"
    ? ["The server cannot show this", error.message]
    : LOST;
}

/**
 * Why nothing is moving, if so.
 * @param {LeagueInfo} league
 * @returns {Notice | null}
 */
export function standstill(league) {
  if (league.state === "paused") return ["Paused", "The organiser has paused the league."];
  if (league.state !== "held") return null;
  return ["Held", HOLDS[league.hold ?? ""] ?? "The league is waiting for its players."];
}

/** How many of the latest rounds `collapse` wants. */
export const COLLAPSE_ROUNDS = 10;

/**
 * @param {ChartPoint[]} latest
 * @param {number} wildcard The league's setting.
 * @returns {Notice | null}
 */
export function collapse(latest, wildcard) {
  const ties = latest.filter((closed) => winnersOf(closed).length > 1).length;
  // Bots that print six decimals come to rest at a few millionths.
  if (ties * 2 < COLLAPSE_ROUNDS || latest.some((closed) => closed.g >= 1e-5)) return null;
  const cure =
    wildcard > 0
      ? `A “wildcard” setting above ${wildcard} would lift it more often.`
      : "A league with the “wildcard” setting, say 0.02, keeps it moving.";
  return ["G has collapsed into ties", `Everyone plays next to zero. ${cure}`];
}

/** @param {Pick<LeagueInfo, "numbers" | "factor" | "scoring">} league */
export function rules({ numbers, factor, scoring }) {
  const prize =
    scoring === "classic"
      ? "The nearest to G wins a point for every player, and the farthest loses two."
      : "The nearest to G wins a point.";
  return `Pick ${numbers === 1 ? "a number" : "two numbers"} between 0 and 100. G is ${factor} times the mean of all the numbers. ${prize}`;
}

/**
 * No round closes before its pace, whatever the deadline.
 * @param {Pick<LeagueInfo, "deadline_ms" | "pace_ms">} league
 */
export function longestRoundMs({ deadline_ms, pace_ms }) {
  return Math.max(deadline_ms, pace_ms);
}

/**
 * Whether people play it by hand, as far as its settings tell. Bots play hundreds of rounds, and quickly.
 * @param {{ rounds: number, pace_ms?: number }} league
 */
export function isForPeople({ rounds, pace_ms = 0 }) {
  return (rounds > 0 && rounds <= 30) || pace_ms >= 5000;
}

/** @param {LeagueInfo} league */
export function isClassicRoom({ room }) {
  return typeof room === "number";
}

/** @param {LeagueInfo} league */
export function settingsLine(league) {
  return [
    isClassicRoom(league) && `classic room ${league.room}`,
    league.rounds ? count(league.rounds, "round") : "endless",
    `${count(league.numbers, "number")} each`,
    `${league.scoring} scoring`,
    `${duration(longestRoundMs(league))} to answer`,
    league.wildcard > 0 && `wildcard ${league.wildcard}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/**
 * @param {number} round
 * @param {number} rounds 0 is endless.
 */
export function roundOf(round, rounds) {
  return `Round ${whole(round)}${rounds ? ` of ${whole(rounds)}` : ""}`;
}

/**
 * The round that is being played. A paused league has no open round, but is still in the one after the last result.
 * @param {Pick<LeagueInfo, "played" | "rounds">} league
 */
export function presentRound({ played, rounds }) {
  return roundOf(played + 1, rounds);
}

/**
 * @param {Pick<Standing, "name" | "rank" | "score" | "tied_with_next">[]} standings Without the removed.
 * @returns {Notice | null}
 */
export function verdict(standings) {
  const winners = standings.filter((row) => row.rank === 1);
  if (!winners.length) return null;
  const names = winners.map((row) => row.name);
  const who = nameList(names, names.length > 3 ? 1 : 3);
  const title = names.length === 1 ? `${who} wins` : `${who} share first place`;
  const runnerUp = winners.at(-1)?.tied_with_next && standings[winners.length];
  const doubt = runnerUp ? ` The lead over ${nameList([runnerUp.name], 1)} is small enough to be luck.` : "";
  return [title, `with ${count(winners[0].score, "point")}.${doubt}`];
}

/**
 * The names of those whom the open round waits for.
 * @param {OpenNow} open
 * @param {Standing[]} standings
 */
export function awaited(open, standings) {
  const seats = new Set(open.awaited);
  return standings.filter(({ seat }) => seats.has(seat)).map((row) => row.name);
}
