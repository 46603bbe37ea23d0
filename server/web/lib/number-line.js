// Numbers along one axis, with G among them.
import { decimal, whole } from "./format.js";
import { linearScale, scaleFor } from "./scale.js";

/** @import { Pen } from "./chart.js" */

/** @typedef {{ value: number, label: string, symbol: string, colour: string }} Pin A number with a name. */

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
  const [top, axis] = [1.6 * em, pen.height - 1.7 * em];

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

  const radius = em * (crowd.length <= 40 ? 0.4 : 0.26);
  const floor = axis - radius - 0.3 * em;
  pen.dots(pile(crowd.filter(fits).map(x), radius, floor, top + 1.7 * em), radius, "dot");
  pen.rule([x(g), top], [x(g), axis], { colour: "gold", width: 0.14 * em });
  pen.text(`G = ${decimal(g)}`, x(g), 0.7 * em, { anchor: 0.5, colour: "gold-text", bold: true });

  const placed = pins.filter((pin) => fits(pin.value)).map((pin) => ({ ...pin, x: x(pin.value) }));
  drawPins(pen, stagger(pen, placed, x(g), end), top + 0.9 * em, axis);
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
 * Turns each label away from G where there is room, and puts it on the first line where it covers no other.
 * @param {Pen} pen
 * @param {(Pin & { x: number })[]} pins
 * @param {number} gAt
 * @param {number} end
 */
function stagger(pen, pins, gAt, end) {
  const { em } = pen;
  /** @type {{ from: number, to: number, level: number }[]} */
  const taken = [];
  // The nearest to G get the highest lines, so that labels which turn away from it cross no stem.
  pins.sort((a, b) => Math.abs(a.x - gAt) - Math.abs(b.x - gAt));
  return pins.map((pin) => {
    const label = pen.shorten(pin.label, 9 * em);
    const width = pen.measure(label, true) + 0.8 * em;
    const side = pin.x + width > end || (pin.x < gAt && pin.x > width) ? -1 : 1;
    const [from, to] = side > 0 ? [pin.x - 0.6 * em, pin.x + width] : [pin.x - width, pin.x + 0.6 * em];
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
  const step = Math.min(1.4 * em, (axis - top - 0.7 * em) / Math.max(1, ...pins.map(({ level }) => level)));
  for (const { x, colour, level } of pins) pen.rule([x, top + level * step], [x, axis], { colour });
  for (const { x, label, symbol, colour, side, level } of pins) {
    const y = top + level * step;
    pen.dots([[x, y]], 0.6 * em, "surface");
    pen.text(symbol, x, y, { anchor: 0.5, colour, bold: true });
    pen.text(label, x + side * 0.8 * em, y, { anchor: side > 0 ? 0 : 1, colour, bold: true });
  }
}
