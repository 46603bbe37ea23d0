// One player: its numbers against G, its score, and its receipts.
import { fetchChartRounds, sleep } from "../lib/api.js";
import { Chart, drawRounds } from "../lib/chart.js";
import { h, panel, refill, table } from "../lib/dom.js";
import { LOST } from "../lib/explain.js";
import { Feed } from "../lib/feed.js";
import { decimal, plain, signed, whole } from "../lib/format.js";
import { setHeading, setLinks, showMessage, showPage } from "../lib/shell.js";
import { Timeline, awardOf, scorePaths } from "../lib/timeline.js";
import { organiserToken, seatToken } from "../lib/tokens.js";
import { showNoLeague } from "../parts/no-league.js";
import { LogSwitch } from "../parts/log-switch.js";
import { NoticeBand } from "../parts/notice.js";
import { Receipts } from "../parts/receipts.js";

/** @import { LiveStanding, ChartRound } from "../lib/types.js" */

const KEPT_ROUNDS = 2000;
const CLOSE_UP_ROUNDS = 100;
const LISTED_ROUNDS = 50;
const REFRESH_MS = 1000;

/**
 * @param {string} id
 * @param {string} seatText
 */
export function show(id, seatText) {
  const seat = Number(seatText);
  const notices = new NoticeBand();
  const tiles = h("dl", { class: "tiles" });
  const history = new History(id, seat);
  const own = seatToken(id).get();
  const receipts = new Receipts(id, seat, organiserToken.get() ?? own);
  const panels = h("div", { class: "player-panels" }, ...history.panels, receipts.element);

  let loading = false;
  let loaded = "";
  /** Follows the feed, at most once a second. */
  async function load() {
    const { league, standings } = feed;
    const row = standings.find((standing) => standing.seat === seat);
    const state = `${league?.uid} ${league?.played} ${row?.late}`;
    if (!league || !row || loading || state === loaded) return;
    loading = true;
    try {
      await Promise.all([history.load(league.uid, league.played, row), receipts.refresh(league.played)]);
      loaded = state;
    } catch {
      // The feed reports the outage; this tries again below.
    }
    await sleep(REFRESH_MS);
    loading = false;
    requestAnimationFrame(load);
  }

  const feed = new Feed(id, { history: false }, ({ league, standings, link }) => {
    if (!league) return showNoLeague(id, feed);
    const row = standings.find((standing) => standing.seat === seat);
    setLinks(["Board", `/leagues/${id}`]);
    if (!row) return showMessage("There is no such player", `Nobody has that seat in ${id}.`);
    setHeading(plain(row.name), row.builtin ? "built-in" : row.status);
    notices.show({ warning: link === "lost" && LOST });
    refill(tiles, [row, standings.length], () => figures(row, standings.length));
    showPage("player", notices.element, tiles, panels);
    load();
  });
}

/**
 * @param {LiveStanding} row
 * @param {number} players
 */
function figures({ rank, score, wins, played, missed, late, refused }, players) {
  return [
    ["Rank", whole(rank), `of ${whole(players)}`],
    ["Score", whole(score), ""],
    ["Wins", whole(wins), played ? `${((100 * wins) / played).toFixed(1)}%` : ""],
    ["Played", whole(played), ""],
    ["Missed", whole(missed), late || refused ? `${whole(late)} late, ${whole(refused)} refused` : ""],
  ].map(([term, value, note]) =>
    h("div", { class: "panel" }, h("dt", {}, term), h("dd", {}, value, " ", h("small", {}, note))),
  );
}

/** The panels that are drawn from the player's closed rounds. */
class History {
  #numbers = new Chart();
  #score = new Chart();
  #list = h("tbody");
  #log = new LogSwitch(() => this.#drawNumbers());
  #span = h(
    "select",
    { class: "small", "aria-label": "Rounds shown", onchange: () => this.#drawNumbers() },
    ...[CLOSE_UP_ROUNDS, KEPT_ROUNDS].map((rounds) => h("option", { value: rounds }, `Last ${whole(rounds)} rounds`)),
  );
  #timeline = new Timeline(KEPT_ROUNDS);
  #uid = "";
  /** @type {ChartRound[]} */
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
    for (const chart of [this.#numbers, this.#score]) chart.say("Loading…");
    const key = h(
      "p",
      { class: "key" },
      h("span", { class: "key-g" }, "━ G"),
      " ",
      h("span", { class: "key-own" }, "● this player"),
    );
    this.panels = [
      panel("numbers", ["Numbers against G", this.#span, this.#log.element, key], this.#numbers.element),
      panel("score", ["Score"], this.#score.element),
      panel(
        "rounds",
        ["Latest rounds"],
        h("div", { class: "scroller", tabindex: 0 }, table(["#Round", "#Number", "#G", "#Points"], this.#list)),
      ),
    ];
  }

  /**
   * @param {string} uid
   * @param {number} played
   * @param {LiveStanding} row As it stood after `played` rounds.
   */
  async load(uid, played, row) {
    if (uid !== this.#uid) this.#timeline = new Timeline(KEPT_ROUNDS);
    this.#uid = uid;
    for await (const rounds of fetchChartRounds(
      this.#id,
      Math.max(this.#timeline.last, played - KEPT_ROUNDS),
      this.#seat,
    )) {
      this.#timeline.add(rounds.filter((closed) => closed.round <= played));
      if (this.#timeline.last >= played) break;
    }
    this.#rounds = this.#timeline.between(0, played);
    const first = this.#timeline.first;
    const [values] = scorePaths(this.#rounds, [row]);
    this.#score.draw(`The score over the rounds, now ${row.score}`, (pen) =>
      drawRounds(pen, first - 1, [{ values, colour: "series-1" }], { whole: true }),
    );
    this.#drawNumbers();
    refill(this.#list, [uid, played], () =>
      this.#rounds
        .slice(-LISTED_ROUNDS)
        .reverse()
        .map((closed) => this.#roundRow(closed)),
    );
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
    this.#numbers.draw("This player's numbers and G over the rounds", (pen) =>
      drawRounds(pen, rounds[0]?.round ?? 1, series, { log: this.#log.on, fromZero: true }),
    );
  }

  /** @param {ChartRound} closed */
  #roundRow(closed) {
    const award = awardOf(closed, this.#seat);
    const cells = [
      h("a", { href: `/leagues/${this.#id}/replay?round=${closed.round}` }, whole(closed.round)),
      closed.numbers?.map((number) => decimal(number, 6)).join(" and ") ?? "–",
      decimal(closed.g, 6),
      award ? `${award.won ? "★ " : ""}${signed(award.points)}` : "0",
    ];
    return h("tr", { class: award?.won && "won" }, ...cells.map((cell) => h("td", { class: "number" }, cell)));
  }
}
