// Which seat belongs to the person at this browser.
import { call, leagueRoute } from "./api.js";
import { seatToken } from "./tokens.js";

/** @import { League } from "./types.js" */

/** @param {League} league */
export function ownToken({ id, contest }) {
  return seatToken(contest?.id ?? id).get();
}

/**
 * @param {League} league
 * @returns {Promise<number | undefined>} Nothing for a spectator.
 */
export async function ownSeat(league) {
  const token = ownToken(league);
  if (!token) return undefined;
  return (await call("GET", `${leagueRoute(league.id)}/seat`, { token }).catch(() => null))?.seat;
}
