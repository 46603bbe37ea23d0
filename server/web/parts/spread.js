// One round's numbers around G.
import { Chart } from "../lib/chart.js";
import { h, panel, setText } from "../lib/dom.js";
import { decimal, isolated, nameList, whole } from "../lib/format.js";
import { scaleFor } from "../lib/scale.js";

/** @import { Pen } from "../lib/chart.js" */
/** @import { Result, Standing } from "../lib/types.js" */

/** Up to this many numbers, each is named. */
const MOST_NAMED = 8;

export class Spread {
  #title = h("span", {}, "The last round");
  #outcome = h("p", { class: "outcome" });
  #chart = new Chart();
  element = panel("spread", [this.#title, this.#outcome], this.#chart.element);

  /**
   * @param {Result | null} result
   * @param {Standing[]} standings
   * @param {{ log?: boolean, you?: number }} options `you` is a seat to point out.
   */
  update(result, standings, { log = false, you }) {
    const names = new Map(standings.map((row) => [row.seat, row.name]));
    const outcome = result ? describe(result, names) : "";
    setText(this.#title, result ? `Round ${whole(result.round)}` : "The last round");
    setText(this.#outcome, outcome);
    if (result) this.#chart.draw(`The numbers around G. ${outcome}`, (pen) => draw(pen, result, names, log, you));
    else this.#chart.say("The numbers appear when a round closes.");
  }
}

/**
 * @param {number[]} numbers
 * @param {number} g
 */
function nearest(numbers, g) {
  return numbers.reduce((best, number) => (Math.abs(number - g) < Math.abs(best - g) ? number : best));
}

/**
 * @param {Result} result
 * @param {Map<number, string>} names
 */
function describe({ winners, numbers, g }, names) {
  if (!winners.length) return "Nobody wins a round alone";
  if (winners.length > 3) return `★ ${whole(winners.length)} players tie`;
  const who = nameList(
    winners.map((seat) => names.get(seat) ?? ""),
    3,
  );
  return winners.length > 1 ? `★ ${who} tie` : `★ ${who} wins with ${decimal(nearest(numbers[winners[0]] ?? [g], g))}`;
}

/**
 * @param {Pen} pen
 * @param {Result} result
 * @param {Map<number, string>} names
 * @param {boolean} log
 * @param {number | undefined} you
 */
function draw(pen, { g, numbers, winners, wildcard }, names, log, you) {
  const { em } = pen;
  const winning = new Set(winners);
  const all = numbers.flatMap((own, seat) =>
    (own ?? []).map((value, _, both) => ({ seat, value, won: winning.has(seat) && value === nearest(both, g) })),
  );
  const few = all.length <= MOST_NAMED;
  const values = all.map(({ value }) => value);
  const essential = [g, ...all.filter(({ seat, won }) => won || seat === you).map(({ value }) => value)];
  const ordinary = few || log ? [...values, wildcard ?? g] : withoutSpikes(values);
  const scale = scaleFor([ordinary, essential], pen.width / (6 * em), { log });
  const fits = (/** @type {number} */ value) => scale.place(value) <= 1 + 1e-9;
  const guesses = all.filter(({ value }) => fits(value));
  // A large league always has the margin, so that its axis does not jump from round to round.
  const end = pen.width - (few || log ? 0 : 5.5 * em);
  const x = (/** @type {number} */ value) => em + scale.place(value) * (end - 2 * em);
  const [top, axis] = [1.6 * em, pen.height - 1.7 * em];

  pen.rule([0, axis], [end, axis], { width: 2 });
  for (const { value, label } of scale.ticks) {
    pen.rule([x(value), axis], [x(value), axis + 0.3 * em], { width: 2 });
    pen.text(label, x(value), axis + 1.1 * em, { anchor: 0.5 });
  }
  pen.rule([x(g), top], [x(g), axis], { colour: "gold", width: 0.14 * em });
  pen.text(`G = ${decimal(g)}`, x(g), 0.7 * em, { anchor: 0.5, colour: "gold-text", bold: true });

  if (guesses.length < all.length) {
    pen.text(`${whole(all.length - guesses.length)} more →`, pen.width, axis - 0.2 * em, { anchor: 1 });
    pen.text(`up to ${decimal(Math.max(...values), 2)}`, pen.width, axis + 1.1 * em, { anchor: 1 });
  }
  if (wildcard !== undefined && !fits(wildcard)) {
    pen.text("wildcard →", pen.width, axis - 1.5 * em, { anchor: 1, colour: "series-3", bold: true });
  }

  const radius = em * (guesses.length <= 40 ? 0.4 : 0.26);
  const floor = axis - radius - 0.3 * em;
  const winner = guesses.find(({ won }) => won);
  const named = guesses.filter((guess) => few || guess.seat === you);
  const crowd = guesses.filter((guess) => guess !== winner && !named.includes(guess));
  pen.dots(
    pile(
      crowd.map(({ value }) => x(value)),
      radius,
      floor,
      top + 1.7 * em,
    ),
    radius,
    "dot",
  );

  const pins = (winner && !named.includes(winner) ? [winner, ...named] : named).map(({ seat, value, won }) => {
    const label =
      seat === you ? "you" : !few && winners.length > 1 ? "" : pen.shorten(isolated(names.get(seat) ?? ""), 9 * em);
    return {
      x: x(value),
      label,
      symbol: won ? "★" : "●",
      colour: won ? "gold-text" : seat === you ? "series-1" : "text",
    };
  });
  if (wildcard !== undefined && fits(wildcard))
    pins.push({ x: x(wildcard), label: "wildcard", symbol: "◆", colour: "series-3" });
  drawPins(
    pen,
    pins,
    few ? floor - Math.max(0.2 * em, (floor - top - 4 * em) / 2) : top + 0.9 * em,
    few ? -1 : 1,
    top,
    axis,
  );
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

/**
 * Stacks dots that would overlap, closer together where a stack would grow too tall.
 * @param {number[]} places
 * @param {number} radius
 * @param {number} floor
 * @param {number} ceiling
 * @returns {[number, number][]}
 */
function pile(places, radius, floor, ceiling) {
  /** @type {Map<number, number>} */
  const heights = new Map();
  const stacked = places.map((x) => {
    const column = Math.round(x / (2.2 * radius));
    const level = heights.get(column) ?? 0;
    heights.set(column, level + 1);
    return { x, level };
  });
  const step = Math.min(2.2 * radius, Math.max(0, floor - ceiling) / Math.max(1, ...heights.values()));
  return stacked.map(({ x, level }) => [x, floor - level * step]);
}

/**
 * Draws named numbers, each on the first line where it covers no other.
 * @param {Pen} pen
 * @param {{ x: number, label: string, symbol: string, colour: string }[]} pins
 * @param {number} start The height of the first line.
 * @param {1 | -1} direction Whether further lines go down or up.
 * @param {number} top
 * @param {number} axis
 */
function drawPins(pen, pins, start, direction, top, axis) {
  const { em } = pen;
  /** @type {{ from: number, to: number, level: number }[]} */
  const taken = [];
  const placed = pins.map((pin) => {
    const width = pen.measure(pin.label, true) + 0.8 * em;
    const side = pin.x + width > pen.width ? -1 : 1;
    const [from, to] = side > 0 ? [pin.x - 0.6 * em, pin.x + width] : [pin.x - width, pin.x + 0.6 * em];
    let level = 0;
    while (taken.some((other) => other.level === level && other.from < to && from < other.to)) level++;
    taken.push({ from, to, level });
    return { ...pin, side, level };
  });
  const step = Math.min(1.3 * em, (axis - top - 1.4 * em) / Math.max(1, ...taken.map(({ level }) => level)));
  for (const { x, label, symbol, colour, side, level } of placed) {
    const y = start + direction * level * step;
    pen.rule([x, y], [x, axis], { colour });
    pen.dots([[x, y]], 0.6 * em, "surface");
    pen.text(symbol, x, y, { anchor: 0.5, colour, bold: true });
    pen.text(label, x + side * 0.8 * em, y, { anchor: side > 0 ? 0 : 1, colour, bold: true });
  }
}
