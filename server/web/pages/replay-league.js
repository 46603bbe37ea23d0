// The replay of a league on this server.
import { call, fetchChartPoints, hasCode } from "../lib/api.js";
import { ownSeat } from "../lib/league-feed.js";
import { sentences, t } from "../lib/locale.js";
import { setHeading, setLinks, showMessage, stateInWords } from "../lib/shell.js";
import { boardRow } from "../lib/standings.js";
import { Timeline } from "../lib/timeline.js";
import { seatToken, withOwnToken } from "../lib/tokens.js";
import { Replay } from "../parts/replay.js";

/** @import { Notice } from "../lib/explain.js" */
/** @import { LeagueInfo, RoundResult } from "#api" */
/** @import { OwnBot } from "../parts/own-rounds.js" */

/** @param {string} id */
export async function show(id) {
  setHeading(id, t("a page|replay"));
  setLinks([t("Board"), `/leagues/${id}`], [t("Open a file"), "/replay"]);

  /** @type {LeagueInfo} */
  let league;
  try {
    league = await call("GET /v1/leagues/{id}", { id });
  } catch (error) {
    if (!hasCode(error, "not_found")) throw error;
    return showMessage(t("There is no such league"), t("Check the address."));
  }
  const { played, state, rankings } = await call("GET /v1/leagues/{id}/rankings", { id });
  const own = await ownBot(league);
  const you = own?.seat ?? (await ownSeat(league));
  if (!played) return showMessage(t("Nothing to replay yet"), t("No round of this league has closed."));

  // The league may be running: the replay ends where the rankings were taken.
  const timeline = new Timeline();
  for await (const rounds of fetchChartPoints(id, 0)) {
    timeline.add(rounds.filter((closed) => closed.round <= played));
    if (timeline.last === played) break;
    showMessage(t("Loading round {round} of {rounds}", { round: timeline.last, rounds: played }), "");
  }

  /** @param {number} round */
  async function result(round) {
    if (own) return own.results[round - 1];
    const { results } = await call("GET /v1/leagues/{id}/rounds", { id, after: round - 1, limit: 1 });
    // Asked last, so that it vouches for all that was read before.
    if ((await call("GET /v1/leagues/{id}", { id })).uid === league.uid) return results[0];
    throw new Error(t("This league was deleted, and another has its name. Reload to replay that one."));
  }

  const standings = rankings.map((row) => boardRow(row, played));
  const { rounds, wildcard } = league;
  new Replay({ id, you, own, rounds, wildcard, timeline, standings, result, note: endNote(state, played, rounds) });
}

/**
 * The hand-in whose output is shown: her own, or that of the entrant whom the address names.
 * @param {LeagueInfo} league
 * @returns {Promise<OwnBot | null>}
 */
async function ownBot({ id: league, contest }) {
  if (!contest) return null;
  const { id } = contest;
  try {
    const named = Number.parseInt(new URLSearchParams(location.search).get("entrant") ?? "");
    const entrant = Number.isNaN(named) ? await ownEntrant(id, league) : named;
    if (entrant === null) return null;
    const route = "GET /v1/contests/{id}/players/{seat}/logs/{league}";
    const { seat, ...report } = await withOwnToken(id, (token) =>
      call(route, { id, seat: entrant, league }, { token }),
    );
    return { seat, report, results: await allRounds(league) };
  } catch (error) {
    if (hasCode(error, "unauthorized", "not_found")) return null;
    throw error;
  }
}

/**
 * Her seat in a hosted contest, if her hand-in played this league.
 * @param {string} id
 * @param {string} league
 */
async function ownEntrant(id, league) {
  const token = seatToken(id).get();
  if (!token) return null;
  const own = (await call("GET /v1/home", {}, { token })).contests.find((contest) => contest.id === id);
  if (own?.play !== "hosted") return null;
  const { leagues } = await call("GET /v1/contests/{id}/players/{seat}/hand-ins", { id, seat: own.seat }, { token });
  return leagues.some((played) => played.id === league) ? own.seat : null;
}

/** @param {string} id A hosted league, which is short enough to be held whole. */
async function allRounds(id) {
  /** @type {RoundResult[]} */
  const all = [];
  for (;;) {
    const { results, more } = await call("GET /v1/leagues/{id}/rounds", { id, after: all.length, limit: 2000 });
    all.push(...results);
    if (!more) return all;
  }
}

/**
 * @param {LeagueInfo["state"]} state
 * @param {number} played
 * @param {number} rounds
 * @returns {Notice | null}
 */
function endNote(state, played, rounds) {
  const end = t("The replay ends at round {round}.", { round: played });
  if (state === "finished") return played < rounds ? [t("Stopped early"), end] : null;
  return [
    t("Not finished"),
    sentences(t("The league was {state} when this page opened.", { state: stateInWords(state) }), end),
  ];
}
