// A contest in words.
import { clock, count, duration, meanScore, nameList, whole } from "./format.js";

/** @import { Notice } from "./explain.js" */
/** @import { ContestInfo, HeatReceipts, ReceiptRange } from "#api" */

/** @type {Notice} */
export const NO_RUNNER = [
  "No runner",
  "Hand-ins are kept, but nothing checks or plays them now. The organiser starts a runner with the command “gnumber runner”, on the server’s machine.",
];

/** @param {ContestInfo} contest */
export function heatOf({ state, played, heats }) {
  if (state === "finished") return `${count(played, "heat")} played`;
  return `Heat ${whole(Math.min(played + 1, heats))} of ${whole(heats)}`;
}

/** @param {Pick<ContestInfo, "measure">} contest */
export function contestRules({ measure }) {
  const score =
    measure === "middle" ? "your mean, without your best and worst quarter of the heats" : "your mean over the heats";
  return `Each heat deals you into small groups, and each group plays a league. Your score is ${score}.`;
}

/** @param {ContestInfo} contest */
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
 * @param {ContestInfo} contest
 * @returns {Notice | null}
 */
export function contestStandstill({ state, held, notice }) {
  if (notice) return ["Waiting for the organiser", notice];
  if (state === "paused") return ["Paused", "The organiser has paused the contest."];
  return held ? ["Held", "Too few players are connected. Play goes on when they are back."] : null;
}

/**
 * The time still needed. Before a heat has ended, the server can only guess at it.
 * @param {ContestInfo} contest
 */
export function msToGo({ played, estimate_s }) {
  return played && estimate_s ? estimate_s * 1000 : null;
}

/**
 * @param {{ name: string, status?: string }[]} standings
 * @returns {string} The names of those who are not connected. It is empty if all are.
 */
export function absentees(standings) {
  const names = standings.filter((row) => row.status === "offline").map((row) => row.name);
  return nameList(names, 5);
}

/**
 * Says why a contest that has been started has no heat yet, if so.
 * @param {ContestInfo} contest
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
 * How an entrant's heats give her score, so that she can work it out herself.
 * @param {HeatReceipts[]} heats Those that have closed.
 */
export function scoreSum(heats) {
  const counted = heats.filter((heat) => heat.counted);
  if (!counted.length) return "";
  const total = counted.reduce((sum, heat) => sum + heat.score, 0);
  const sum = `The score is ${count(total, "point")} ÷ ${count(counted.length, "heat")} = ${meanScore(total / counted.length)}.`;
  const leftOut = heats.filter(isLeftOut).length / 2;
  return leftOut ? `${sum} The best ${whole(leftOut)} and the worst ${whole(leftOut)} do not count.` : sum;
}

/**
 * Whether a closed heat is among her best or her worst, which do not count.
 * @param {HeatReceipts} heat
 */
export function isLeftOut({ counted, excuse }) {
  return !counted && typeof excuse !== "string";
}

/** @param {ContestInfo} contest */
export function seedLine({ seed, seed_hash }) {
  if (typeof seed === "number") return `The groups were dealt from the seed ${seed}, whose hash is ${seed_hash}.`;
  return `The groups are dealt from a seed that is secret until the end. Its hash is ${seed_hash}.`;
}

/**
 * Why an entrant had no league in a heat.
 * @param {ContestInfo["play"]} play
 */
export function whyNotDealt(play) {
  return play === "hosted" ? "had no working hand-in" : "not connected when the heat was dealt";
}

/**
 * "offline, rounds 31–80, 14:02–14:05"
 * @param {ReceiptRange} range
 */
export function rangeText({ outcome, first_round, last_round, from, to }) {
  const rounds =
    first_round === last_round ? `round ${whole(first_round)}` : `rounds ${whole(first_round)}–${whole(last_round)}`;
  const times = clock(from) === clock(to) ? clock(from) : `${clock(from)}–${clock(to)}`;
  return `${outcome === "silent" ? "sent nothing" : outcome}, ${rounds}, ${times}`;
}
