// A league's state in words.
import { ApiError } from "./api.js";
import { isClosedByOrganiser } from "./closing.js";
import { duration, nameList } from "./format.js";
import { sentences, t } from "./locale.js";
import { winnersOf } from "./timeline.js";
import { factorText } from "./typed.js";

/** @import { ChartPoint, LeagueInfo, OpenNow, Standing } from "#api" */

/** @typedef {[title: string, text: string]} Notice */

/** What is going on comes first in a list. */
export const STATE_ORDER = ["running", "held", "paused", "waiting", "finished"];

/** @type {Record<string, string>} */
const HOLDS = {
  no_submissions: t("No player has sent a number this round. Play goes on when they do."),
  quorum: t(
    "Too few of the last round’s players have answered; the network may be down. Play goes on when they are back.",
  ),
  restart: t("The server was restarted, and nothing was lost. Play goes on when the players are back."),
  pause: t("The pause is over. Play goes on when the players have answered."),
  suspended: t("The server’s computer was asleep. Play goes on when the players are back."),
  store: t("The server cannot write to its database; the disk may be full. Play goes on when it can."),
};

/** @type {Notice} */
export const LOST = [
  t("Reconnecting"),
  t("The server does not answer. This page catches up by itself when it is back."),
];

/**
 * Why a page cannot be brought up to date. A server that refuses, as for a damaged league, has answered.
 * @param {unknown} error
 * @returns {Notice}
 */
export function failure(error) {
  return error instanceof ApiError && error.code !== "unreachable"
    ? [t("The server cannot show this"), error.message]
    : LOST;
}

/**
 * Why nothing is moving, if so.
 * @param {LeagueInfo} league
 * @returns {Notice | null}
 */
export function standstill(league) {
  // Where the organiser closes rounds, a pause follows each of them, and is no cause for alarm.
  if (league.state === "paused" && !isClosedByOrganiser(league))
    return [t("Paused"), t("The organiser has paused the league.")];
  if (league.state !== "held") return null;
  return [t("Held"), HOLDS[league.hold ?? ""] ?? t("The league is waiting for its players.")];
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
      ? t("A “wildcard” setting above {wildcard} would lift it more often.", { wildcard })
      : t("A league with the “wildcard” setting, say 0.02, keeps it moving.");
  return [t("G has collapsed into ties"), sentences(t("Everyone plays next to zero."), cure)];
}

/** @param {Pick<LeagueInfo, "numbers" | "range" | "factor" | "scoring">} league */
export function rules({ numbers, range, factor, scoring }) {
  const picks = {
    open: [t("Pick a number between 0 and 100."), t("Pick two numbers between 0 and 100.")],
    closed: [t("Pick a number from 0 to 100."), t("Pick two numbers from 0 to 100.")],
    whole: [t("Pick a whole number from 0 to 100."), t("Pick two whole numbers from 0 to 100.")],
  };
  const prize =
    scoring === "classic"
      ? t("The nearest to G wins a point for every player, and the farthest loses two.")
      : t("The nearest to G wins a point.");
  const target = t("G is {factor} times the mean of all the numbers.", { factor: factorText(factor) });
  return sentences(picks[range][numbers - 1], target, prize);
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
 * @param {{ rounds: number, pace_ms?: number, close?: LeagueInfo["close"] }} league
 */
export function isForPeople({ rounds, pace_ms = 0, close = "auto" }) {
  return isClosedByOrganiser({ close }) || (rounds > 0 && rounds <= 30) || pace_ms >= 5000;
}

/** @param {LeagueInfo} league */
export function isClassicRoom({ room }) {
  return typeof room === "number";
}

/** @param {LeagueInfo} league */
export function settingsLine(league) {
  const time = duration(longestRoundMs(league));
  return [
    isClassicRoom(league) && t("classic room {room}", { room: String(league.room) }),
    league.rounds ? t(["{count} round", "{count} rounds"], { count: league.rounds }) : t("endless"),
    t(["{count} number each", "{count} numbers each"], { count: league.numbers }),
    league.range === "closed" && t("0 and 100 allowed"),
    league.range === "whole" && t("whole numbers"),
    league.scoring === "classic" ? t("classic scoring") : t("winner scoring"),
    isClosedByOrganiser(league) ? t("at most {time} to answer", { time }) : t("{time} to answer", { time }),
    league.wildcard > 0 && t("wildcard {chance}", { chance: league.wildcard }),
  ]
    .filter(Boolean)
    .join(" · ");
}

/**
 * @param {number} round
 * @param {number} rounds 0 is endless.
 */
export function roundOf(round, rounds) {
  return rounds ? t("Round {round} of {rounds}", { round, rounds }) : t("Round {round}", { round });
}

/**
 * The round that is being played. A paused league has no open round, but is still in the one after the last result,
 * unless the organiser closes rounds: then it rests on that result.
 * @param {LeagueInfo} league
 */
export function presentRound(league) {
  const { played, rounds, state } = league;
  const restsOnResult = state === "paused" && played > 0 && isClosedByOrganiser(league);
  return roundOf(restsOnResult ? played : played + 1, rounds);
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
  const title = names.length === 1 ? t("{who} wins", { who }) : t("{who} share first place", { who });
  const runnerUp = winners.at(-1)?.tied_with_next && standings[winners.length];
  const doubt =
    runnerUp && t("The lead over {name} is small enough to be luck.", { name: nameList([runnerUp.name], 1) });
  const score = t(["after who wins|with {count} point.", "after who wins|with {count} points."], {
    count: winners[0].score,
  });
  return [title, sentences(score, doubt)];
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
