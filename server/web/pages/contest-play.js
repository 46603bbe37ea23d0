// Playing a contest by hand. Like a bot, the page joins the contest's id for each heat, and is given a league.
import { ApiError, call, hasCode, sleep } from "../lib/api.js";
import { contestStandstill } from "../lib/contests.js";
import { h, panel } from "../lib/dom.js";
import { LOST } from "../lib/explain.js";
import { count, whole } from "../lib/format.js";
import { LeagueFeed } from "../lib/league-feed.js";
import { setHeading, setLinks, showMessage, showPage } from "../lib/shell.js";
import { homeToken, seatToken } from "../lib/tokens.js";
import { ByHand } from "../parts/by-hand.js";
import { NoticeBand } from "../parts/notice.js";

/** @import { Notice } from "../lib/explain.js" */
/** @import { ContestInfo, LeagueInfo } from "#api" */

const RETRY_MS = 1000;
/** The server keeps a join waiting for up to ten seconds. */
const JOIN_LIMIT_MS = 20_000;

/** @param {string} id */
export async function show(id) {
  const token = seatToken(id).get() ?? homeToken();
  if (!token) return location.replace("/home");
  const notices = new NoticeBand();
  /** @type {Notice | null} How her last heat went. */
  let last = null;
  setLinks(["Standings", `/contests/${id}`]);

  for (; ; await sleep(RETRY_MS)) {
    try {
      const contest = await call("GET /v1/contests/{id}", { id });
      if (contest.state === "finished") return location.replace(`/contests/${id}`);
      setHeading(id, contest.state);
      notices.show({ warning: contestStandstill(contest), note: last });
      showPage("play", notices.element, waiting(contest));
      const welcome = await call("POST /v1/leagues/{id}/players", { id }, { body: { token }, limitMs: JOIN_LIMIT_MS });
      last = (await playHeat(welcome.league, { seat: welcome.seat, token }, notices, last)) ?? last;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (hasCode(error, "unauthorized"))
        return showMessage("You have no seat in this contest", "Open your newest personal link.");
      if (hasCode(error, "not_running")) continue;
      if (!error.retry) throw error;
      setHeading(id, "offline");
      notices.show({ warning: LOST, note: last });
      showPage("play", notices.element);
    }
  }
}

/** @param {ContestInfo} contest */
function waiting({ state, played, heats }) {
  const title = state === "waiting" ? "Waiting for the start" : "Waiting for your next league";
  const lines = [
    h("p", { class: "big" }, title),
    h("p", { class: "hint" }, "Keep this page open, or the next heat is dealt without you."),
  ];
  return panel(
    "turn",
    [`${whole(played)} of ${count(heats, "heat")} played`],
    h("div", { class: "status", role: "status" }, ...lines),
  );
}

/**
 * Shows one league until it is over.
 * @param {LeagueInfo} joined
 * @param {{ seat: number, token: string }} player
 * @param {NoticeBand} notices
 * @param {Notice | null} last
 * @returns {Promise<Notice | null>} How it went.
 */
function playHeat({ id, contest }, player, notices, last) {
  return new Promise((resolve) => {
    /** @type {ByHand | undefined} */
    let screen;
    const end = (/** @type {Notice | null} */ outcome) => {
      screen?.close();
      feed.close();
      resolve(outcome);
    };
    const feed = new LeagueFeed(id, () => {
      const { info: league, ranked, link, warning } = feed;
      if (link === "missing") return end(null);
      if (!league || !contest) return;
      if (league.state === "finished") {
        const me = ranked.find((row) => row.seat === player.seat);
        const place = me && `rank ${whole(me.rank)} of ${whole(ranked.length)}, with ${count(me.score, "point")}.`;
        return end(place ? [`Heat ${contest.heat}:`, place] : null);
      }
      screen ??= new ByHand(feed, league, player, () => end(null));
      screen.update();
      setHeading(`Heat ${contest.heat} of ${contest.heats}`, feed.state);
      notices.show({ warning, note: !league.played && last });
      showPage("play", notices.element, screen.element);
    });
  });
}
