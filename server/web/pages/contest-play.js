// Playing a contest by hand. Like a bot, the page joins the contest's id for each heat, and is given a league.
import { ApiError, call, hasCode, sleep } from "../lib/api.js";
import { contestStandstill } from "../lib/contests.js";
import { h, panel } from "../lib/dom.js";
import { LOST } from "../lib/explain.js";
import { decimal } from "../lib/format.js";
import { ask } from "../lib/forms.js";
import { LeagueFeed } from "../lib/league-feed.js";
import { sentences, t } from "../lib/locale.js";
import { setHeading, setLinks, showMessage, showPage } from "../lib/shell.js";
import { homeToken, seatToken } from "../lib/tokens.js";
import { ByHand, ownOutcome } from "../parts/by-hand.js";
import { NoticeBand } from "../parts/notice.js";

/** @import { ContestInfo, LeagueInfo } from "#api" */
/** @import { Notice } from "../lib/explain.js" */

const RETRY_MS = 1000;
/** The server keeps a join waiting for up to ten seconds. */
const JOIN_LIMIT_MS = 20_000;

/** @param {string} id */
export async function show(id) {
  const token = seatToken(id).get() ?? homeToken();
  if (!token) return location.replace("/home");
  setHeading(id);
  setLinks([t("Standings"), `/contests/${id}`]);
  try {
    if (await isSeatInUse(id, token)) await askToTakeSeat();
    await new HeatsByHand(id, token).play();
  } catch (error) {
    if (!hasCode(error, "unauthorized")) throw error;
    showMessage(t("You have no seat in this contest"), t("Open your newest personal link."));
  }
}

/**
 * @param {string} id
 * @param {string} token
 */
async function isSeatInUse(id, token) {
  const { contests } = await call("GET /v1/home", {}, { token });
  const own = contests.find((contest) => contest.id === id);
  return own?.state !== "finished" && (own?.status === "online" || own?.status === "benched");
}

/** The page asks whatever led to it, since the Back button or a restored tab must not stop her bot. */
function askToTakeSeat() {
  return new Promise((resolve) => {
    let isTaken = false;
    const effect = t("Your seat is in use. If your bot is playing it, this page takes the seat, and the bot stops.");
    const question = ask(t("Play by hand?"), t("Take the seat"), () => (isTaken = true), h("p", {}, effect));
    question.addEventListener("close", () => (isTaken ? resolve(undefined) : location.replace("/home")));
  });
}

class HeatsByHand {
  #notices = new NoticeBand();
  /** @type {Notice | null} How her last heat went. */
  #lastHeat = null;
  #id;
  #token;

  /**
   * @param {string} id
   * @param {string} token
   */
  constructor(id, token) {
    this.#id = id;
    this.#token = token;
  }

  async play() {
    let lastLeague = "";
    for (;;) {
      try {
        const contest = await call("GET /v1/contests/{id}", { id: this.#id });
        setHeading(this.#id, contest.state);
        this.#notices.show({ warning: contestStandstill(contest), note: this.#lastHeat });
        showPage("play", this.#notices.element, betweenHeats(contest));
        if (contest.state === "finished") return;
        const options = { body: { token: this.#token }, limitMs: JOIN_LIMIT_MS };
        const { league, seat } = await call("POST /v1/leagues/{id}/players", { id: this.#id }, options);
        // A league that has just ended must not be joined again and again without a pause.
        if (league.id === lastLeague) await sleep(RETRY_MS);
        lastLeague = league.id;
        await this.#playHeat(league, seat);
      } catch (error) {
        this.#endure(error);
        await sleep(RETRY_MS);
      }
    }
  }

  /** @param {unknown} error It is thrown again, unless waiting may help. */
  #endure(error) {
    if (hasCode(error, "not_running")) return;
    if (!(error instanceof ApiError && error.retry)) throw error;
    setHeading(this.#id, "offline");
    this.#notices.show({ warning: LOST, note: this.#lastHeat });
    showPage("play", this.#notices.element);
  }

  /**
   * Shows one league until it is over.
   * @param {LeagueInfo} joined
   * @param {number} seat
   */
  async #playHeat({ id, contest }, seat) {
    /** @type {ByHand | undefined} */
    let screen;
    const feed = new LeagueFeed(id, () => {
      const { info: league, link, warning } = feed;
      if (link === "missing") return feed.close();
      if (!league || !contest) return;
      if (league.state === "finished") {
        this.#lastHeat = heatOutcome(feed, contest.heat, seat) ?? this.#lastHeat;
        return feed.close();
      }
      screen ??= new ByHand(feed, league, { seat, token: this.#token }, () => feed.close());
      screen.update();
      setHeading(t("Heat {heat} of {heats}", { heat: contest.heat, heats: contest.heats }), feed.state);
      this.#notices.show({ warning, note: !league.played && this.#lastHeat });
      showPage("play", this.#notices.element, screen.element);
    });
    await new Promise((resolve) => feed.closed.addEventListener("abort", resolve));
    screen?.close();
  }
}

/** @param {ContestInfo} contest */
function betweenHeats({ id, state, played, heats }) {
  const lines =
    state === "finished"
      ? [
          h("p", { class: "big" }, t("The contest is over")),
          h("a", { class: "button primary", href: `/contests/${id}` }, t("See who won")),
        ]
      : [
          h(
            "p",
            { class: "big" },
            state === "waiting" ? t("Waiting for the start") : t("Waiting for your next league"),
          ),
          h("p", { class: "hint" }, t("Keep this page open, or the next heat is dealt without you.")),
        ];
  const title = t(["{played} of {count} heat played", "{played} of {count} heats played"], { played, count: heats });
  return panel("turn", [title], h("div", { class: "status", role: "status" }, ...lines));
}

/**
 * The next heat may begin at once, so this is also the only place where she sees the last round's result.
 * @param {LeagueFeed} feed Its league has finished.
 * @param {number} heat
 * @param {number} seat
 * @returns {Notice | null}
 */
function heatOutcome({ ranked, standings, result }, heat, seat) {
  const own = ranked.find((row) => row.seat === seat);
  if (!own || !result) return null;
  const place = t(["rank {rank} of {ranked}, with {count} point.", "rank {rank} of {ranked}, with {count} points."], {
    rank: own.rank,
    ranked: ranked.length,
    count: own.score,
  });
  const lastG = t("In its last round, G was {g}.", { g: decimal(result.g) });
  return [t("Heat {heat}:", { heat }), sentences(place, lastG, ownOutcome(result, seat, standings))];
}
