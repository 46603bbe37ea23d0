// One round's numbers around G.
import { Chart } from "../lib/chart.js";
import { h, panel, refill, setText } from "../lib/dom.js";
import { decimal, isolated, nameList, whole } from "../lib/format.js";
import { drawNumberLine } from "../lib/number-line.js";
import { byDistance } from "../lib/outcome.js";

/** @import { Pin } from "../lib/number-line.js" */
/** @import { RoundResult, Standing } from "#api" */

/** Up to this many numbers, each is named where there is room. */
const MOST_NAMED = 12;
const WILDCARD = "◆";

export class RoundNumbers {
  #title = h("span", {}, "The last round");
  #outcome = h("p", { class: "outcome" });
  #chart = new Chart();
  element = panel("round-numbers", [this.#title, this.#outcome], this.#chart.element);
  /** Where the axis ends. It stays put while it roughly fits, or it would jump every round. */
  #reach = 0;

  /**
   * @param {RoundResult | null} result
   * @param {Standing[]} standings
   * @param {{ log?: boolean, you?: number }} options `you` is a seat to point out.
   */
  update(result, standings, { log = false, you }) {
    const names = new Map(standings.map((row) => [row.seat, row.name]));
    const outcome = result ? describe(result, names) : [];
    setText(this.#title, result ? `Round ${whole(result.round)}` : "The last round");
    refill(this.#outcome, outcome, () => outcome.map((text) => h("span", {}, text)));
    if (!result) return this.#chart.say("The numbers appear when a round closes.");

    const { pins, crowd } = sortOut(result, names, you);
    const shown = crowd.length ? pins.filter((pin) => pin.symbol !== WILDCARD) : pins;
    const needed = Math.max(result.g, ...shown.map((pin) => pin.value), ...withoutSpikes(crowd));
    if (needed > this.#reach || needed < 0.4 * this.#reach) this.#reach = Math.min(100, 1.15 * needed);
    const line = { g: result.g, pins, crowd, reach: log ? null : this.#reach };
    this.#chart.draw(`The numbers around G. ${outcome.join(" ")}`, (pen) => drawNumberLine(pen, line));
  }
}

/**
 * @param {RoundResult} result
 * @param {Map<number, string>} names
 * @returns {string[]} Who won, and how. Where room is short, only the first part is cut.
 */
function describe({ winners, numbers = [], g }, names) {
  if (!winners.length) return ["Only one played, so nobody wins"];
  if (winners.length > 3) return [`★ ${whole(winners.length)} players tie`];
  const who = `★ ${nameList(
    winners.map((seat) => names.get(seat) ?? ""),
    3,
  )}`;
  return [who, winners.length > 1 ? "tie" : `wins with ${decimal(byDistance(numbers[winners[0]] ?? [g], g)[0])}`];
}

/**
 * Which numbers get a name, and which are only dots.
 * @param {RoundResult} result
 * @param {Map<number, string>} names
 * @param {number | undefined} you
 */
function sortOut({ g, numbers = [], winners, wildcard }, names, you) {
  const few = numbers.flatMap((own) => own ?? []).length <= MOST_NAMED;
  /** @type {Pin[]} */
  const pins = [];
  /** @type {number[]} */
  const crowd = [];
  numbers.forEach((own, seat) => {
    for (const value of own ?? []) {
      const won = winners.includes(seat) && value === byDistance(own ?? [], g)[0];
      if (!few && seat !== you && !(won && seat === winners[0])) {
        crowd.push(value);
        continue;
      }
      const name = few || winners.length === 1 ? isolated(names.get(seat) ?? "") : `${winners.length} tie`;
      const colour = won ? "gold-text" : seat === you ? "series-1" : "text";
      pins.push({
        value,
        label: seat === you ? "you" : name,
        symbol: won ? "★" : "●",
        colour,
        weight: seat === you ? 3 : won ? 2 : 0,
      });
    }
  });
  if (typeof wildcard === "number")
    pins.push({ value: wildcard, label: "wildcard", symbol: WILDCARD, colour: "series-3", weight: 1 });
  return { pins, crowd };
}

/**
 * Leaves out the few far numbers that would squeeze the crowd into a corner.
 * @param {number[]} values
 */
function withoutSpikes(values) {
  const sorted = [...values].sort((a, b) => a - b);
  const fence = 3 * sorted[Math.floor(sorted.length * 0.75)];
  return sorted.filter((value) => value <= fence);
}
