// Numbers along one axis, with G among them.
import { decimal, whole } from "./format.js";
import { linearScale, scaleFor } from "./scale.js";

/** @import { Pen } from "./chart.js" */

/**
 * A number with a name.
 * @typedef {object} Pin
 * @property {number} value
 * @property {string} label
 * @property {string} symbol
 * @property {string} colour
 * @property {number} weight Where there is no room for every name, the lightest become plain dots.
 */

/** @typedef {Pin & { x: number }} PlacedPin */

/** The least distance between two lines of names, in em. */
const LINE = 1.2;

/**
 * @param {Pen} pen
 * @param {{ g: number, pins: Pin[], crowd: number[], reach: number | null }} line The axis goes from 0 to `reach`, and
 *   what lies beyond is counted in the margin. With null it is logarithmic, and holds everything.
 */
export function drawNumberLine(pen, { g, pins, crowd, reach }) {
  const { em } = pen;
  const end = pen.width - (crowd.length && reach !== null ? 5.5 * em : 0);
  const steps = end / (5 * em);
  const pinned = pins.map((pin) => pin.value);
  const scale = reach === null ? scaleFor([crowd, pinned, [g]], steps, { log: true }) : linearScale(0, reach, steps);
  const fits = (/** @type {number} */ value) => scale.place(value) <= 1 + 1e-9;
  const x = (/** @type {number} */ value) => em + scale.place(value) * (end - 2 * em);
  const top = 1.6 * em;
  const axis = pen.height - 1.7 * em;

  pen.rule([0, axis], [end, axis], { width: 2 });
  for (const { value, label } of scale.ticks) {
    pen.rule([x(value), axis], [x(value), axis + 0.3 * em], { width: 2 });
    pen.text(label, x(value), axis + 1.1 * em, { anchor: 0.5 });
  }

  const beyond = crowd.filter((value) => !fits(value));
  if (beyond.length) {
    pen.text(`${whole(beyond.length)} more →`, pen.width, axis - 0.2 * em, { anchor: 1 });
    pen.text(`up to ${decimal(Math.max(...beyond), 2)}`, pen.width, axis + 1.1 * em, { anchor: 1 });
  }
  for (const { label, colour } of pins.filter((pin) => !fits(pin.value))) {
    pen.text(`${label} →`, pen.width, axis - 1.5 * em, { anchor: 1, colour, bold: true });
  }

  const first = top + 0.6 * em;
  const lines = Math.max(1, Math.floor((axis - 0.8 * em - first) / (LINE * em)) + 1);
  const placed = pins.filter((pin) => fits(pin.value)).map((pin) => ({ ...pin, x: x(pin.value) }));
  const { named, unnamed } = nameWhatFits(pen, placed, x(g), end, lines);

  const radius = em * (crowd.length <= 40 ? 0.4 : 0.26);
  const dots = [...crowd.filter(fits).map(x), ...unnamed.map((pin) => pin.x)];
  pen.dots(pile(dots, radius, axis - radius - 0.3 * em, top + 1.7 * em), radius, "dot");
  pen.rule([x(g), top], [x(g), axis], { colour: "gold", width: 0.14 * em });
  pen.text(`G = ${decimal(g)}`, x(g), 0.7 * em, { anchor: 0.5, colour: "gold-text", bold: true });
  drawPins(pen, named, first, axis);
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
 * Shortens the names until they fit on these lines, and at last gives up the lightest.
 * @param {Pen} pen
 * @param {PlacedPin[]} pins
 * @param {number} gAt
 * @param {number} end
 * @param {number} lines
 */
function nameWhatFits(pen, pins, gAt, end, lines) {
  const wanted = [...pins].sort((a, b) => b.weight - a.weight || Math.abs(a.x - gAt) - Math.abs(b.x - gAt));
  for (let kept = wanted.length; kept > 0; kept--) {
    for (const longest of [9, 6]) {
      const named = stagger(pen, wanted.slice(0, kept), gAt, end, Math.min(longest * pen.em, end / 2 - pen.em));
      if (named.every(({ level }) => level < lines)) return { named, unnamed: wanted.slice(kept) };
    }
  }
  return { named: [], unnamed: wanted };
}

/**
 * Turns the labels outward where there is room, and puts each on the first line where it covers no other.
 * @param {Pen} pen
 * @param {PlacedPin[]} pins
 * @param {number} gAt
 * @param {number} end
 * @param {number} longest The widest that a label may be.
 */
function stagger(pen, pins, gAt, end, longest) {
  const { em } = pen;
  /** @type {{ from: number, to: number, level: number }[]} */
  const taken = [];
  const places = pins.map((pin) => pin.x).sort((a, b) => a - b);
  const middle = places.length > 2 ? places[places.length >> 1] : gAt;
  // The innermost get the highest lines, so that labels which turn outward cross no stem.
  pins.sort((a, b) => Math.abs(a.x - middle) - Math.abs(b.x - middle));
  return pins.map((pin) => {
    const label = pen.shorten(pin.label, longest);
    const width = pen.measure(label, true) + 0.8 * em;
    const side = pin.x + width > end || (pin.x < middle && pin.x > width) ? -1 : 1;
    const from = pin.x - (side > 0 ? 0.6 * em : width);
    const to = pin.x + (side > 0 ? width : 0.6 * em);
    let level = 0;
    while (taken.some((other) => other.level === level && other.from < to && from < other.to)) level++;
    taken.push({ from, to, level });
    return { ...pin, label, side, level };
  });
}

/**
 * @param {Pen} pen
 * @param {ReturnType<typeof stagger>} pins
 * @param {number} top The height of the first line.
 * @param {number} axis
 */
function drawPins(pen, pins, top, axis) {
  const { em } = pen;
  const step = Math.min(1.5 * em, (axis - 0.8 * em - top) / Math.max(1, ...pins.map(({ level }) => level)));
  for (const { x, colour, level } of pins) pen.rule([x, top + level * step], [x, axis], { colour });
  for (const { x, label, symbol, colour, side, level } of pins) {
    const y = top + level * step;
    // A stem that passes here goes behind the name.
    const far = x + side * (0.4 * em + pen.measure(label, true));
    pen.rule([x, y], [far, y], { colour: "surface", width: 1.1 * em });
    pen.text(symbol, x, y, { anchor: 0.5, colour, bold: true });
    pen.text(label, x + side * 0.8 * em, y, { anchor: side > 0 ? 0 : 1, colour, bold: true });
  }
}
