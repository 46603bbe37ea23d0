// A contest in words.
import { clock, duration, meanScore, nameList } from "./format.js";
import { sentences, t } from "./locale.js";

/** @import { Notice } from "./explain.js" */
/** @import { ContestInfo, HeatReceipts, ReceiptRange } from "#api" */

/** @type {Notice} */
export const NO_RUNNER = [
  t("No runner"),
  t(
    "Hand-ins are kept, but nothing checks or plays them now. The organiser starts a runner with the command “gnumber runner”, on the server’s machine.",
  ),
];

/** @param {ContestInfo} contest */
export function heatOf({ state, played, heats }) {
  if (state === "finished") return t(["{count} heat played", "{count} heats played"], { count: played });
  return t("Heat {heat} of {heats}", { heat: Math.min(played + 1, heats), heats });
}

/** @param {Pick<ContestInfo, "measure">} contest */
export function contestRules({ measure }) {
  const score =
    measure === "middle"
      ? t("Your score is your mean, without your best and worst quarter of the heats.")
      : t("Your score is your mean over the heats.");
  return sentences(t("Each heat deals you into small groups, and each group plays a league."), score);
}

/** @param {ContestInfo} contest */
export function contestLine({ heats, group_size, league, play }) {
  return [
    t("{heats} of {rounds}", {
      heats: t(["{count} heat", "{count} heats"], { count: heats }),
      rounds: t(["{count} round", "{count} rounds"], { count: league.rounds }),
    }),
    group_size && t("groups of {group_size}", { group_size }),
    play === "hosted" ? t("hand in your code") : t("play from your own machine"),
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
  if (notice) return [t("Waiting for the organiser"), notice];
  if (state === "paused") return [t("Paused"), t("The organiser has paused the contest.")];
  return held ? [t("Held"), t("Too few players are connected. Play goes on when they are back.")] : null;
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
  return [
    t("Waiting up to {time}", { time: duration(league.patience_ms) }),
    t("for {missing}. Whoever comes later joins the next heat.", { missing }),
  ];
}

/**
 * How an entrant's heats give her score, so that she can work it out herself.
 * @param {HeatReceipts[]} heats Those that have closed.
 */
export function scoreSum(heats) {
  const counted = heats.filter((heat) => heat.counted);
  if (!counted.length) return "";
  const total = counted.reduce((sum, heat) => sum + heat.score, 0);
  const sum = t("The score is {points} ÷ {heats} = {score}.", {
    points: t(["{count} point", "{count} points"], { count: total }),
    heats: t(["{count} heat", "{count} heats"], { count: counted.length }),
    score: meanScore(total / counted.length),
  });
  const leftOut = heats.filter(isLeftOut).length / 2;
  return leftOut ? sentences(sum, t("The best {count} and the worst {count} do not count.", { count: leftOut })) : sum;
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
  if (typeof seed === "number")
    return t("The groups were dealt from the seed {seed}, whose hash is {seed_hash}.", {
      seed: String(seed),
      seed_hash,
    });
  return t("The groups are dealt from a seed that is secret until the end. Its hash is {seed_hash}.", { seed_hash });
}

/**
 * Why an entrant had no league in a heat.
 * @param {ContestInfo["play"]} play
 */
export function whyNotDealt(play) {
  return play === "hosted" ? t("had no working hand-in") : t("not connected when the heat was dealt");
}

/**
 * "offline, rounds 31–80, 14:02–14:05"
 * @param {ReceiptRange} range
 */
export function rangeText({ outcome, first_round, last_round, from, to }) {
  const rounds =
    first_round === last_round
      ? t("round {round}", { round: first_round })
      : t("rounds {first_round}–{last_round}", { first_round, last_round });
  const times = clock(from) === clock(to) ? clock(from) : `${clock(from)}–${clock(to)}`;
  /** @type {Record<string, string>} */
  const outcomes = {
    played: t("a receipt|played"),
    late: t("a receipt|late"),
    refused: t("a receipt|refused"),
    passed: t("a receipt|passed"),
    silent: t("a receipt|sent nothing"),
    offline: t("a receipt|offline"),
  };
  return t("{outcome}, {rounds}, {times}", { outcome: outcomes[outcome] ?? outcome, rounds, times });
}
