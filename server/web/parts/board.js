// The four panels that the live board and the replay share.
import { Chart, drawRounds } from "../lib/chart.js";
import { h, panel, setText } from "../lib/dom.js";
import { decimal, isolated, nameList } from "../lib/format.js";
import { sentences, t } from "../lib/locale.js";
import { movement, withoutRemoved } from "../lib/standings.js";
import { scorePaths } from "../lib/timeline.js";
import { LogSwitch } from "./log-switch.js";
import { Rankings } from "./rankings.js";
import { RoundNumbers } from "./round-numbers.js";

/** @import { Timeline } from "../lib/timeline.js" */
/** @import { BoardRow } from "../lib/standings.js" */
/** @import { ChartPoint, RoundResult } from "#api" */

/**
 * @typedef {object} Scene
 * @property {Timeline} timeline
 * @property {number} round
 * @property {BoardRow[]} standings After that round, best first.
 * @property {RoundResult | null} result
 * @property {boolean} isForPeople Then the round's numbers are the main picture, and there is no race.
 * @property {number} [you] The seat of the person who is looking.
 */

/** Up to this many players, the board makes room to name every number. */
const SMALL_LEAGUE = 12;
/** Up to this many, a long name in the rankings may take two lines. */
const ROOMY_LEAGUE = 5;

/** Lines differ in dashes as well as in colour. */
const RACE_STYLES = [[], [4, 2], [0.1, 2], [6, 2, 0.1, 2], [2, 2]].map((dash, index) => ({
  dash,
  colour: `series-${index + 1}`,
}));

export class Board {
  #g = h("p", { class: "figure" });
  #gTitle = h("span");
  #raceTitle = h("span");
  #gChart = new Chart();
  #race = new Chart();
  #numbers = new RoundNumbers();
  #log = new LogSwitch(() => this.#scene && this.update(this.#scene));
  #rankings;
  /** @type {Scene | null} */
  #scene = null;
  /** @type {(number | undefined)[]} The seat that has each style. A leader keeps its own while it leads. */
  #styled = RACE_STYLES.map(() => undefined);

  /** @param {string | null} id The league, if it is on this server. */
  constructor(id) {
    this.#rankings = new Rankings(id && `/leagues/${id}/players/`);
    this.element = h(
      "div",
      { class: "board" },
      this.#rankings.element,
      panel("g", [this.#gTitle, this.#log.element, this.#g], this.#gChart.element),
      this.#numbers.element,
      panel("race", [this.#raceTitle], this.#race.element),
    );
  }

  /** @param {Scene} scene */
  update(scene) {
    this.#scene = scene;
    const { timeline, round, standings, result, isForPeople, you } = scene;
    const rounds = timeline.between(0, round);
    const ranked = withoutRemoved(standings);
    const log = this.#log.on;
    this.element.classList.toggle("for-people", isForPeople);
    this.element.classList.toggle("few", !isForPeople && ranked.length < RACE_STYLES.length);
    const { first } = timeline;
    setText(this.#gTitle, first > 1 ? t("G from round {first}", { first }) : t("G over the rounds"));
    setText(this.#raceTitle, first > 1 ? t("The leaders’ race from round {first}", { first }) : t("The leaders’ race"));
    this.element.classList.toggle("roomy", ranked.length <= ROOMY_LEAGUE);
    this.element.classList.toggle("small", ranked.length <= SMALL_LEAGUE);
    const { span: lately, climbed } = movement(timeline, ranked, round);
    const players = t(["{count} player", "{count} players"], { count: ranked.length });
    const arrows = lately === 1 ? t("▲▼ in the last round") : t("▲▼ over {count} rounds", { count: lately });
    const legend = `${players} · ${arrows}`;
    this.#rankings.update(ranked, { legend, climbed, you });
    this.#numbers.update(result, standings, { log, you, isForPeople });
    if (!isForPeople) this.#drawRace(rounds, timeline.first, ranked.slice(0, RACE_STYLES.length));

    const values = rounds.map((closed) => closed.g);
    const latest = values.length ? t("G = {g}", { g: decimal(values[values.length - 1]) }) : "";
    setText(this.#g, latest);
    const description = log
      ? t("G up to round {round}, on a logarithmic axis.", { round })
      : t("G up to round {round}.", { round });
    this.#gChart.draw(sentences(description, latest), (pen) => {
      drawRounds(pen, timeline.first, [{ values, colour: "gold" }], { log, fromZero: true });
    });
  }

  /**
   * @param {ChartPoint[]} rounds
   * @param {number} first
   * @param {BoardRow[]} leaders
   */
  #drawRace(rounds, first, leaders) {
    this.#styled = this.#styled.map((seat) => (leaders.some((row) => row.seat === seat) ? seat : undefined));
    const series = scorePaths(rounds, leaders).map((values, index) => {
      const { seat, name } = leaders[index];
      if (!this.#styled.includes(seat)) this.#styled[this.#styled.indexOf(undefined)] = seat;
      return { values, label: isolated(name), ...RACE_STYLES[this.#styled.indexOf(seat)] };
    });
    const names = leaders.map((row) => row.name);
    this.#race.draw(t("The scores of {names} over the rounds", { names: nameList(names, names.length) }), (pen) => {
      drawRounds(pen, first - 1, series, { whole: true });
    });
  }
}
