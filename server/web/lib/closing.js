// When the open round closes, and how many have answered it, in words.
import { clock, countdown, regionalTag } from "./format.js";
import { t } from "./locale.js";

/** @import { LeagueInfo, Standing } from "#api" */

const HOUR_MS = 3_600_000;
/** Where the organiser closes the round, a longer countdown would promise time that nobody has. */
const LAST_CALL_MS = 120_000;

/** @param {Pick<LeagueInfo, "close">} league */
export function isClosedByOrganiser({ close }) {
  return close === "organiser";
}

/**
 * The time that is left, as a countdown if it is short, and otherwise as a sentence. The other is empty.
 * @param {Pick<LeagueInfo, "close">} league
 * @param {number | null} leftMs
 */
export function timeLeft(league, leftMs) {
  if (leftMs === null) return { ticking: "", sentence: "" };
  if (leftMs < (isClosedByOrganiser(league) ? LAST_CALL_MS : HOUR_MS))
    return { ticking: countdown(leftMs), sentence: "" };
  return { ticking: "", sentence: closesAtInWords(leftMs) };
}

/** @param {number} leftMs Under an hour, the round is one that the organiser closes. */
export function closesAtInWords(leftMs) {
  const closesAt = Date.now() + leftMs;
  const time = clock(closesAt);
  if (leftMs < HOUR_MS) return t("The organiser closes the round, by {time} at the latest.", { time });
  const day = new Date(closesAt).toLocaleDateString(regionalTag(), { weekday: "long", day: "numeric", month: "long" });
  return t("The round closes on {day} at {time}.", { day, time });
}

/**
 * @param {number[]} answered Seats.
 * @param {Standing[]} ranked Built-in bots always answer, so they are not counted.
 */
export function answerCount(answered, ranked) {
  const seats = new Set(answered);
  const people = ranked.filter((row) => !row.builtin);
  const count = people.filter((row) => seats.has(row.seat)).length;
  return t(["{count} of {all} has answered", "{count} of {all} have answered"], { count, all: people.length });
}
