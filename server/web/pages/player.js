// One player: its numbers against G, its score, and its receipts.
import { fetchChartPoints, sleep } from "../lib/api.js";
import { Chart, drawRounds } from "../lib/chart.js";
import { h, panel, refill, setText } from "../lib/dom.js";
import { LOST } from "../lib/explain.js";
import { plain, whole } from "../lib/format.js";
import { LeagueFeed, ownToken } from "../lib/league-feed.js";
import { t } from "../lib/locale.js";
import { setHeading, setLinks, showMessage, showPage } from "../lib/shell.js";
import { Timeline, scorePaths } from "../lib/timeline.js";
import { organiserToken } from "../lib/tokens.js";
import { Advice } from "../parts/advice.js";
import { LogSwitch } from "../parts/log-switch.js";
import { NoticeBand } from "../parts/notice.js";
import { showAbsence } from "../parts/projector.js";
import { Receipts } from "../parts/receipts.js";

/** @import { ChartPoint, Standing } from "#api" */

const KEPT_ROUNDS = 2000;
const CLOSE_UP_ROUNDS = 100;
const REFRESH_MS = 1000;

/**
 * @param {string} id
 * @param {string} seatText
 */
export function show(id, seatText) {
  const seat = Number(seatText);
  const notices = new NoticeBand();
  const tiles = h("dl", { class: "tiles" });
  /** @type {{ uid: string, charts: Charts, receipts: Receipts, advice: Advice, element: HTMLElement } | undefined} */
  let panels;

  let loading = false;
  let loaded = "";
  /** Follows the feed, at most once a second. */
  async function load() {
    const { info: league, standings } = feed;
    const row = standings.find((standing) => standing.seat === seat);
    const state = `${league?.uid} ${league?.played} ${row?.late} ${feed.ranked.length}`;
    if (!league || !row || !panels || loading || state === loaded) return;
    loading = true;
    try {
      await Promise.all([panels.charts.load(league.played, row), panels.receipts.refresh(league.played, standings)]);
      loaded = state;
    } catch {
      // The feed reports the outage; this tries again below.
    }
    await sleep(REFRESH_MS);
    loading = false;
    requestAnimationFrame(load);
  }

  const feed = new LeagueFeed(id, () => {
    const { info: league, standings, ranked, link } = feed;
    if (!league) return showAbsence(feed);
    const row = standings.find((standing) => standing.seat === seat);
    setLinks([t("Board"), `/leagues/${id}`], ownToken(league) !== null && [t("My home"), "/home"]);
    if (!row) return showMessage(t("There is no such player"), t("Nobody has that seat in {id}.", { id }));
    setHeading(plain(row.name), row.builtin ? t("built-in") : row.status);
    notices.show({ warning: link === "lost" && LOST });
    refill(tiles, [row, ranked.length], () => figures(row, ranked.length));
    if (panels?.uid !== league.uid) {
      const charts = new Charts(id, seat);
      const receipts = new Receipts(id, seat, organiserToken.get() ?? ownToken(league));
      const advice = new Advice(feed, seat);
      const element = h("div", { class: "player-panels" }, ...charts.panels, receipts.element);
      panels = { uid: league.uid, charts, receipts, advice, element };
    }
    panels.advice.element.hidden = league.played === 0;
    panels.advice.update({ results: league.played }, league.state === "finished" && league.played > 0);
    showPage("player", notices.element, tiles, panels.advice.element, panels.element);
    load();
  });
}

/**
 * @param {Standing} row
 * @param {number} players
 */
function figures({ rank, score, wins, played, missed = 0, late = 0, refused = 0, status }, players) {
  return [
    status === "removed"
      ? tile(t("Rank"), "–", t("removed"))
      : tile(t("Rank"), whole(rank), t("after a rank|of {players}", { players })),
    tile(t("Score"), whole(score)),
    tile(t("Wins"), whole(wins), played ? `${((100 * wins) / played).toFixed(1)}%` : ""),
    tile(t("Played"), whole(played)),
    tile(t("Missed"), whole(missed), late || refused ? t("{late} late, {refused} refused", { late, refused }) : ""),
  ];
}

/**
 * @param {string} term
 * @param {string} value
 */
function tile(term, value, note = "") {
  return h("div", { class: "panel" }, h("dt", {}, term), h("dd", {}, value, " ", h("small", {}, note)));
}

/** The panels that are drawn from the player's closed rounds. */
class Charts {
  #numbers = new Chart();
  #score = new Chart();
  #scoreTitle = h("span", {}, t("Score"));
  #log = new LogSwitch(() => this.#drawNumbers());
  #span = h(
    "select",
    { class: "small", "aria-label": t("Rounds shown"), onchange: () => this.#drawNumbers() },
    ...[CLOSE_UP_ROUNDS, KEPT_ROUNDS].map((rounds) =>
      h("option", { value: rounds }, t("Last {count} rounds", { count: rounds })),
    ),
  );
  #timeline = new Timeline(KEPT_ROUNDS);
  /** @type {ChartPoint[]} */
  #rounds = [];
  #id;
  #seat;

  /**
   * @param {string} id
   * @param {number} seat
   */
  constructor(id, seat) {
    this.#id = id;
    this.#seat = seat;
    for (const chart of [this.#numbers, this.#score]) chart.say(t("Loading…"));
    const key = h(
      "p",
      { class: "key" },
      h("span", { class: "key-g" }, "━ ", t("G")),
      " ",
      h("span", { class: "key-own" }, "● ", t("this player")),
    );
    this.panels = [
      panel("numbers", [t("Numbers against G"), this.#span, this.#log.element, key], this.#numbers.element),
      panel("score", [this.#scoreTitle], this.#score.element),
    ];
  }

  /**
   * @param {number} played
   * @param {Standing} row As it stood after `played` rounds.
   */
  async load(played, row) {
    for await (const rounds of fetchChartPoints(
      this.#id,
      Math.max(this.#timeline.last, played - KEPT_ROUNDS),
      this.#seat,
    )) {
      this.#timeline.add(rounds.filter((closed) => closed.round <= played));
      if (this.#timeline.last >= played) break;
    }
    this.#rounds = this.#timeline.between(0, played);
    const first = this.#timeline.first;
    setText(this.#scoreTitle, first > 1 ? t("Score from round {first}", { first }) : t("Score"));
    const [values] = scorePaths(this.#rounds, [row]);
    this.#score.draw(t("The score over the rounds, now {score}", { score: row.score }), (pen) =>
      drawRounds(pen, first - 1, [{ values, colour: "series-1" }], { whole: true }),
    );
    this.#drawNumbers();
  }

  #drawNumbers() {
    const rounds = this.#rounds.slice(-Number(this.#span.value));
    this.#span.hidden = this.#rounds.length <= CLOSE_UP_ROUNDS;
    const own = [0, 1].map((which) => ({
      values: rounds.map((closed) => closed.numbers?.[which] ?? NaN),
      colour: "series-1",
      dots: true,
    }));
    const series = [...own, { values: rounds.map((closed) => closed.g), colour: "gold" }];
    this.#numbers.draw(t("This player's numbers and G over the rounds"), (pen) =>
      drawRounds(pen, rounds[0]?.round ?? 1, series, { log: this.#log.on, fromZero: true }),
    );
  }
}
