// One round's numbers around G.
import { Chart } from "../lib/chart.js";
import { h, panel, refill, setText } from "../lib/dom.js";
import { decimal, isolated, nameList, splitLongName } from "../lib/format.js";
import { allOf, list, sentences, t } from "../lib/locale.js";
import { drawNumberLine } from "../lib/number-line.js";
import { byDistance } from "../lib/outcome.js";

/** @import { Pin } from "../lib/number-line.js" */
/** @import { RoundResult, Standing } from "#api" */

/** Up to this many numbers, each is named where there is room. */
const MOST_NAMED = 12;
const MOST_TIED_NAMED = 4;
const WILDCARD = "◆";
const WINNER = { symbol: "★", colour: "gold-text", weight: 2 };
const OWN = { symbol: "●", colour: "series-1", weight: 3 };
const OTHER = { symbol: "●", colour: "text", weight: 0 };

export class RoundNumbers {
  #title = h("span", {}, t("The last round"));
  #outcome = h("p", { class: "outcome" });
  #chart = new Chart();
  element = panel("round-numbers", [this.#title, this.#outcome], this.#chart.element);
  /** Where the axis ends. It stays put while it roughly fits, or it would jump every round. */
  #reach = 0;

  /**
   * @param {RoundResult | null} result
   * @param {Standing[]} standings
   * @param {{ log?: boolean, you?: number, isForPeople?: boolean }} options `you` is a seat to point out. For people the
   *   axis is always from 0 to 100, so that they see their numbers move from round to round.
   */
  update(result, standings, { log = false, you, isForPeople = false }) {
    const names = new Map(standings.map((row) => [row.seat, row.name]));
    const outcome = result ? describe(result, names) : [];
    setText(this.#title, result ? t("Round {round}", { round: result.round }) : t("The last round"));
    refill(this.#outcome, outcome, () => outcome.map((text) => h("span", {}, text)));
    if (!result) return this.#chart.say(t("The numbers appear when a round closes."));

    const { pins, crowd } = sortOut(result, names, you);
    const shown = crowd.length ? pins.filter((pin) => pin.symbol !== WILDCARD) : pins;
    const needed = Math.max(result.g, ...shown.map((pin) => pin.value), ...withoutSpikes(crowd));
    if (isForPeople) this.#reach = 100;
    else if (needed > this.#reach || needed < 0.4 * this.#reach) this.#reach = Math.min(100, 1.15 * needed);
    const line = { g: result.g, pins, crowd, reach: log ? null : this.#reach };
    this.#chart.draw(sentences(t("The numbers around G."), outcome.join(" ")), (pen) => drawNumberLine(pen, line));
  }
}

/**
 * @param {RoundResult} result
 * @param {Map<number, string>} names
 * @returns {string[]} Who won, and how. Where room is short, only the first part is cut.
 */
function describe({ winners, numbers = [], g }, names) {
  if (!winners.length) return [t("Only one played, so nobody wins")];
  const who = winners.map((seat) => names.get(seat) ?? "");
  // Two numbers win when G lies halfway between them.
  const nearest = winners.map((seat) => byDistance(numbers[seat] ?? [g], g)[0]);
  const winning = allOf([...new Set(nearest.sort((a, b) => a - b).map((number) => decimal(number)))]);
  if (who.length > MOST_TIED_NAMED) {
    const named = who.slice(0, MOST_TIED_NAMED - 1).map(isolated);
    const others = { count: who.length - named.length, winning };
    return [`★ ${list(named)}`, t("after the names|and {count} more tie with {winning}", others)];
  }
  if (who.length > 1)
    return [`★ ${nameList(who, MOST_TIED_NAMED)}`, t("after the names|tie with {winning}", { winning })];
  const [start, lastWord] = splitLongName(who[0]);
  const wins = t("after the name|wins with {winning}", { winning });
  return [`★ ${isolated(start)}`, lastWord ? `${isolated(lastWord)} ${wins}` : wins];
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
  const marked = new Set();
  for (const [seat, own] of numbers.entries()) {
    for (const value of own ?? []) {
      const won = winners.includes(seat) && value === byDistance(own ?? [], g)[0];
      const name = isolated(names.get(seat) ?? "");
      if (seat === you) pins.push({ value, label: t("you"), ...(won ? WINNER : OWN), weight: 3 });
      else if (few) pins.push({ value, label: name, ...(won ? WINNER : OTHER) });
      else if (won && !marked.has(value)) {
        marked.add(value);
        pins.push({
          value,
          label: winners.length === 1 ? name : t("{count} tie", { count: winners.length }),
          ...WINNER,
        });
      }
      // In a crowd every number is a dot, the named ones too, so that a stack can be counted.
      if (!few) crowd.push(value);
    }
  }
  if (typeof wildcard === "number")
    pins.push({ value: wildcard, label: t("wildcard"), symbol: WILDCARD, colour: "series-3", weight: 1 });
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
