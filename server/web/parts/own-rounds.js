// Beside the replay of her own bot: a round's numbers with what the bot printed, and the rounds worth a look.
import { fill, h, panel, setText, table } from "../lib/dom.js";
import { decimal, plain, signed, whole } from "../lib/format.js";
import { list, t } from "../lib/locale.js";
import { distanceFromG, missedRounds } from "../lib/misses.js";

/** @import { BotReport, RoundResult, Standing } from "#api" */

/**
 * @typedef {object} OwnBot
 * @property {number} seat In the league.
 * @property {Partial<BotReport>} report
 * @property {RoundResult[]} results Every round of the league.
 */

const ROUNDS_OFFERED = 4;
/** In a larger league, the table has those nearest to G, and her own. */
const MOST_ROWS = 8;

export class OwnRounds {
  #title = h("span");
  #numbers = h("tbody");
  #output = h("div", { class: "printed", tabindex: 0 });
  #bot;
  #names;
  #printed;

  /**
   * @param {OwnBot} bot
   * @param {Pick<Standing, "seat" | "name">[]} standings
   * @param {(round: number) => void} goTo
   */
  constructor(bot, standings, goTo) {
    const { printed = [], lost_rounds: lost = [] } = bot.report;
    const missed = missedRounds(bot.results, bot.seat);
    this.#bot = bot;
    this.#names = new Map(standings.map(({ seat, name }) => [seat, plain(name)]));
    this.#printed = new Map(printed.map(({ round, text }) => [round, text]));
    this.element = panel(
      "own-rounds",
      [this.#title],
      h(
        "div",
        { class: "offers" },
        offer(t("Narrowest misses"), missed, goTo),
        offer(t("Widest misses"), missed.slice(ROUNDS_OFFERED).reverse(), goTo),
        offer(t("Lost to an error"), lost, goTo),
      ),
      this.#output,
      table([t("Player"), `#${t("Number")}`, `#${t("From G")}`, `#${t("Points")}`], this.#numbers),
      h("p", { class: "hint" }, t("Only your team and the organisers see this panel.")),
    );
  }

  /** @param {RoundResult} result */
  update(result) {
    const { round, g } = result;
    const { problem, printed = [], log, lost_rounds: lost = [] } = this.#bot.report;
    const text = this.#printed.get(round);
    const isLost = lost.includes(round);
    // A league that an older version played has its output in one piece only.
    const quiet =
      log && !printed.length ? t("Its output was not kept by round.") : t("It printed nothing in this round.");
    setText(this.#title, t("Your bot in round {round}, with G = {g}", { round, g: decimal(g) }));
    fill(this.#numbers, ...this.#rows(result));
    fill(
      this.#output,
      isLost && h("p", { class: "lost" }, t("An error cost it this round.")),
      text ? h("pre", { class: "output" }, text) : h("p", { class: "hint" }, quiet),
      isLost && h("p", { class: "hint" }, problem),
    );
  }

  /** @param {RoundResult} result */
  #rows({ g, numbers = [], points = [], winners }) {
    const all = numbers.map((own, seat) => ({ seat, own, distance: own ? distanceFromG(own, g) : Infinity }));
    all.sort((a, b) => a.distance - b.distance);
    const shown = all.filter(({ seat }, place) => place < MOST_ROWS || seat === this.#bot.seat);
    return shown.map(({ seat, own, distance }) =>
      h(
        "tr",
        { class: seat === this.#bot.seat && "own" },
        h("th", { scope: "row" }, winners.includes(seat) && "★ ", h("bdi", {}, this.#names.get(seat))),
        h("td", { class: "number" }, own ? list(own.map((number) => decimal(number))) : "–"),
        h("td", { class: "number" }, own ? decimal(distance, 3) : "–"),
        h("td", { class: "number" }, signed(points[seat] ?? 0)),
      ),
    );
  }
}

/**
 * @param {string} label
 * @param {number[]} rounds
 * @param {(round: number) => void} goTo
 */
function offer(label, rounds, goTo) {
  const buttons = rounds.slice(0, ROUNDS_OFFERED).map((round) => {
    const attributes = { class: "small", "aria-label": t("Round {round}", { round }), onclick: () => goTo(round) };
    return h("button", attributes, whole(round));
  });
  return buttons.length > 0 && h("div", { role: "group", "aria-label": label }, h("span", {}, label), ...buttons);
}
