// Numbers along one axis, with G among them.
import { decimal } from "./format.js";
import { t } from "./locale.js";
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
/** In em, from the best to the least that will do. The widest label holds a whole name of 40 letters. */
const LABEL_WIDTHS = [26, 14, 9, 6];
/** In em. A stack gets the largest dots with which it fits. */
const DOT_RADII = [0.6, 0.5, 0.4, 0.32, 0.26];
const FEWEST_COUNTED = 3;

/**
 * @param {Pen} pen
 * @param {{ g: number, pins: Pin[], crowd: number[], reach: number | null }} line The axis goes from 0 to `reach`, and
 *   what lies beyond is counted in the margin. With null it is logarithmic, and holds everything.
 */
export function drawNumberLine(pen, { g, pins, crowd, reach }) {
  const { em } = pen;
  const hasMargin = crowd.length > 0 && reach !== null && reach < 100;
  const end = pen.width - (hasMargin ? 5.5 * em : 0);
  const steps = end / (5 * em);
  const pinned = pins.map((pin) => pin.value);
  const scale = reach === null ? scaleFor([crowd, pinned, [g]], steps, { log: true }) : linearScale(0, reach, steps);
  const fits = (/** @type {number} */ value) => scale.place(value) <= 1 + 1e-9;
  const x = (/** @type {number} */ value) => em + scale.place(value) * (end - 2 * em);
  const top = 1.6 * em;
  const axis = pen.height - 1.7 * em;

  pen.rule([0, axis], [end, axis], { width: 2 });
  const ticks = scale.ticks.map(({ value, label }) => ({ x: x(value), label }));
  for (const tick of ticks) pen.rule([tick.x, axis], [tick.x, axis + 0.3 * em], { width: 2 });
  pen.tickLabels(ticks, axis + 1.1 * em, end);

  const beyond = crowd.filter((value) => !fits(value));
  if (beyond.length) {
    pen.text(`${t("numbers|{count} more", { count: beyond.length })} →`, pen.width, axis - 0.2 * em, { anchor: 1 });
    pen.text(t("up to {number}", { number: decimal(Math.max(...beyond), 2) }), pen.width, axis + 1.1 * em, {
      anchor: 1,
    });
  }
  for (const { label, colour } of pins.filter((pin) => !fits(pin.value))) {
    pen.text(`${label} →`, pen.width, axis - 1.5 * em, { anchor: 1, colour, bold: true });
  }

  const first = top + 0.6 * em;
  const lines = Math.max(1, Math.floor((axis - 0.8 * em - first) / (LINE * em)) + 1);
  const placed = pins.filter((pin) => fits(pin.value)).map((pin) => ({ ...pin, x: x(pin.value) }));
  const { named, unnamed } = nameWhatFits(pen, placed, x(g), end, lines);

  // A crowd has a dot for each of its named numbers already.
  const dots = crowd.length ? crowd.filter(fits).map(x) : unnamed.map((pin) => pin.x);
  const namesEnd = first + Math.max(0, ...named.map(({ level }) => level)) * 1.5 * em + 0.7 * em;
  const ceiling = crowd.length ? namesEnd : top + 1.7 * em;
  const counts = drawStacks(pen, dots, axis - 0.3 * em, Math.min(ceiling, axis - 1.2 * em), crowd.length > 0);
  pen.rule([x(g), top], [x(g), axis], { colour: "gold", width: 0.14 * em });
  pen.text(t("G = {g}", { g: decimal(g) }), x(g), 0.7 * em, { anchor: 0.5, colour: "gold-text", bold: true });
  drawPins(pen, named, first, axis);
  // G's line and the winner's stem pass through the tallest stacks, and go behind their counts.
  for (const { text, x, y } of counts) {
    const half = pen.measure(text) / 2 - 0.4 * em;
    pen.rule([x - half, y], [x + half, y], { colour: "surface", width: em });
    pen.text(text, x, y, { anchor: 0.5, colour: "text" });
  }
}

/**
 * Stacks the dots that would overlap. Where they are too close to count, it returns how many are equal, as labels.
 * @param {Pen} pen
 * @param {number[]} places
 * @param {number} floor
 * @param {number} ceiling
 * @param {boolean} isCrowd Otherwise the room above the dots belongs to names.
 */
function drawStacks(pen, places, floor, ceiling, isCrowd) {
  const { em } = pen;
  const room = floor - ceiling;
  const radii = (isCrowd ? DOT_RADII : [0.4]).map((radius) => radius * em);
  const fitting = radii.find((radius) =>
    stacksOf(places, radius).every((stack) => 2.1 * radius * stack.length <= room),
  );
  const radius = fitting ?? radii[radii.length - 1];
  const stacks = stacksOf(places, radius);
  const hasCounts = isCrowd && fitting === undefined && room > 2 * em;
  const tallest = Math.max(1, ...stacks.map((stack) => stack.length));
  // All stacks have one scale, so that their heights can be compared.
  const step = Math.min(
    2.1 * radius,
    Math.max(0, room - 2 * radius - (hasCounts ? 1.2 * em : 0)) / Math.max(1, tallest - 1),
  );
  for (const stack of stacks) {
    pen.dots(
      stack.map((x, level) => [x, floor - radius - level * step]),
      radius,
      "dot",
    );
  }
  if (!hasCounts) return [];

  const counts = [];
  /** @type {number[]} */
  const taller = [];
  for (const stack of stacks.sort((a, b) => b.length - a.length)) {
    const { x, times } = commonest(stack);
    const hasRoom = taller.every((other) => Math.abs(other - x) > 2.6 * em);
    taller.push(x);
    if (times < FEWEST_COUNTED || !hasRoom) continue;
    const y = floor - 2 * radius - (stack.length - 1) * step - 0.6 * em;
    counts.push({ text: `×${times}`, x, y });
  }
  return counts;
}

/** @param {number[]} stack In order. */
function commonest(stack) {
  let best = { x: stack[0], times: 0 };
  for (const x of new Set(stack)) {
    const times = stack.lastIndexOf(x) - stack.indexOf(x) + 1;
    if (times > best.times) best = { x, times };
  }
  return best;
}

/**
 * @param {number[]} places
 * @param {number} radius
 * @returns {number[][]} From left to right.
 */
function stacksOf(places, radius) {
  /** @type {number[][]} */
  const stacks = [];
  for (const x of [...places].sort((a, b) => a - b)) {
    const last = stacks.at(-1);
    if (last && x - last[0] < 2 * radius) last.push(x);
    else stacks.push([x]);
  }
  return stacks;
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
    for (const longest of LABEL_WIDTHS) {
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
