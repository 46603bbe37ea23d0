// A canvas that follows its box and the theme, and the line chart that is drawn on it.
import { h } from "./dom.js";
import { linearScale, scaleFor } from "./scale.js";

/** What a drawing is made with. Lengths are CSS pixels, and `em` is the size of the chart's text. */
export class Pen {
  #style;

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} width
   * @param {number} height
   */
  constructor(context, width, height) {
    this.context = context;
    this.width = width;
    this.height = height;
    this.#style = getComputedStyle(context.canvas);
    this.em = parseFloat(this.#style.fontSize);
    context.lineCap = "round";
    context.lineJoin = "bevel";
    context.textBaseline = "middle";
  }

  /** @param {string} name A colour of the style sheet, without its dashes. */
  colour(name) {
    return this.#style.getPropertyValue(`--${name}`);
  }

  /**
   * @param {string} text
   * @param {boolean} [bold]
   */
  measure(text, bold = false) {
    this.context.font = `${bold ? 650 : 400} ${this.em}px ${this.#style.fontFamily}`;
    return this.context.measureText(text).width;
  }

  /**
   * Cuts bold text down to a width. Its end stays, since that may be all that tells "Night Owls A" from "Night Owls B".
   * @param {string} text
   * @param {number} width
   */
  shorten(text, width) {
    const [ending] = /( \S{1,6}|\d{1,4}|)\u2069?$/u.exec(text) ?? [""];
    const letters = [...text.slice(0, text.length - ending.length)];
    while (letters.length > 1 && this.measure(text, true) > width) {
      letters.pop();
      text = `${letters.join("")}…${ending}`;
    }
    return text;
  }

  /**
   * Writes the labels of a horizontal axis, without those that would touch the one before.
   * @param {{ x: number, label: string }[]} ticks From left to right.
   * @param {number} y
   * @param {number} end Where the room for them ends.
   */
  tickLabels(ticks, y, end) {
    let taken = -Infinity;
    for (const { x, label } of ticks) {
      const width = this.measure(label);
      const left = Math.max(0, Math.min(x - width / 2, end - width));
      if (left < taken + 0.6 * this.em) continue;
      this.text(label, left, y);
      taken = left + width;
    }
  }

  /**
   * Writes text, moved sideways if it would leave the canvas.
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {{ anchor?: number, colour?: string, bold?: boolean }} [options] The anchor is 0 at the text's left and 1 at its right.
   */
  text(text, x, y, { anchor = 0, colour = "muted", bold = false } = {}) {
    const width = this.measure(text, bold);
    this.context.fillStyle = this.colour(colour);
    this.context.fillText(text, Math.max(0, Math.min(x - anchor * width, this.width - width)), y);
  }

  /**
   * @param {[number, number][]} points
   * @param {{ colour?: string, width?: number, dash?: number[] }} [options] Dashes are in line widths.
   */
  line(points, { colour = "line", width = 1, dash = [] } = {}) {
    const { context } = this;
    context.strokeStyle = this.colour(colour);
    context.lineWidth = width;
    context.setLineDash(dash.map((length) => length * width));
    context.beginPath();
    for (const [x, y] of points) context.lineTo(x, y);
    context.stroke();
  }

  /**
   * @param {[number, number]} from
   * @param {[number, number]} to
   * @param {Parameters<Pen["line"]>[1]} [options]
   */
  rule(from, to, options) {
    this.line([from, to], options);
  }

  /**
   * @param {[number, number][]} points
   * @param {number} radius
   * @param {string} colour
   */
  dots(points, radius, colour) {
    const { context } = this;
    context.fillStyle = this.colour(colour);
    for (const [x, y] of points) {
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
    }
  }
}

export class Chart {
  #canvas = h("canvas", { role: "img" });
  element = h("div", { class: "chart" }, this.#canvas);
  /** @type {(pen: Pen) => void} */
  #drawing = () => {};
  #size = { width: 0, height: 0 };

  constructor() {
    new ResizeObserver(([entry]) => {
      this.#size = entry.contentRect;
      this.#paint();
    }).observe(this.element);
    addEventListener("themechange", () => this.#paint());
  }

  /**
   * @param {string} description What the picture says, for those who cannot see it.
   * @param {(pen: Pen) => void} drawing
   */
  draw(description, drawing) {
    this.#canvas.setAttribute("aria-label", description);
    this.#drawing = drawing;
    this.#paint();
  }

  /** @param {string} text Shown in place of a picture. */
  say(text) {
    this.draw(text, (pen) => pen.text(text, pen.width / 2, pen.height / 2, { anchor: 0.5 }));
  }

  #paint() {
    const { width, height } = this.#size;
    const context = this.#canvas.getContext("2d");
    if (!context || !width || !height) return;
    const across = Math.round(width * devicePixelRatio);
    const down = Math.round(height * devicePixelRatio);
    if (this.#canvas.width !== across) this.#canvas.width = across;
    if (this.#canvas.height !== down) this.#canvas.height = down;
    context.setTransform(across / width, 0, 0, down / height, 0, 0);
    context.clearRect(0, 0, width, height);
    this.#drawing(new Pen(context, width, height));
  }
}

/**
 * @typedef {object} Series
 * @property {ArrayLike<number>} values One a round; NaN where there is none.
 * @property {string} colour
 * @property {number[]} [dash]
 * @property {boolean} [dots] Dots in place of a line.
 * @property {string} [label] Written at the line's end.
 */

/**
 * Draws values over rounds.
 * @param {Pen} pen
 * @param {number} first The round of each series' first value.
 * @param {Series[]} series The first is drawn on top.
 * @param {Parameters<typeof scaleFor>[2]} axis
 */
export function drawRounds(pen, first, series, axis) {
  const { em } = pen;
  const top = 0.8 * em;
  const bottom = pen.height - 1.7 * em;
  const vertical = scaleFor(
    series.map(({ values }) => values),
    (bottom - top) / (2.2 * em),
    axis,
  );
  const left = Math.max(...vertical.ticks.map(({ label }) => pen.measure(label)), 1.5 * em) + 0.6 * em;
  const labelWidths = series.map(({ label }) => (label ? pen.measure(label, true) + 1.4 * em : 0.6 * em));
  const right = pen.width - Math.min(Math.max(0.6 * em, ...labelWidths), 0.4 * pen.width);
  const last = first + Math.max(2, ...series.map(({ values }) => values.length)) - 1;
  const rounds = linearScale(first, last, (right - left) / (5 * em), { whole: true, widen: false });
  const x = (/** @type {number} */ round) => left + rounds.place(round) * (right - left);
  const y = (/** @type {number} */ value) => bottom - vertical.place(value) * (bottom - top);

  for (const { value, label } of vertical.ticks) {
    pen.rule([left, y(value)], [right, y(value)]);
    pen.text(label, left - 0.5 * em, y(value), { anchor: 1 });
  }
  const ticks = rounds.ticks.map(({ value, label }) => ({ x: x(value), label }));
  pen.tickLabels(ticks, bottom + 1.1 * em, pen.width);

  const ends = [];
  for (const line of [...series].reverse()) {
    // Stroking is most of a frame's work, and finer columns than these show nothing more.
    const column = line.dots ? 1 : line.label ? 0.4 * em : 0.15 * em;
    const points = outline(line.values, (index) => x(first + index), y, column);
    const end = points.at(-1);
    if (!end) continue;
    const crowded = line.values.length > (right - left) / 4;
    if (line.dots) {
      pen.dots(points, em * (crowded ? 0.11 : 0.26), line.colour);
      continue;
    }
    pen.line(points, { colour: line.colour, dash: line.dash, width: em * (crowded && !line.label ? 0.08 : 0.17) });
    pen.dots([end], 0.28 * em, line.colour);
    if (line.label) ends.unshift({ ...line, label: line.label, y: end[1] });
  }
  labelEnds(pen, ends, right, bottom);
}

/**
 * The points of a series, thinned to the lowest and highest of each column so that no spike is lost.
 * @param {ArrayLike<number>} values
 * @param {(index: number) => number} x
 * @param {(value: number) => number} y
 * @param {number} column Its width in pixels.
 */
export function outline(values, x, y, column) {
  const stride = Math.max(1, Math.floor(column / (x(1) - x(0))));
  /** @type {Set<number>} */
  const kept = new Set();
  for (let start = 0; start < values.length; start += stride) {
    let lowest = start;
    let highest = start;
    for (let index = start; index < Math.min(start + stride, values.length); index++) {
      if (values[index] < values[lowest] || Number.isNaN(values[lowest])) lowest = index;
      if (values[index] > values[highest] || Number.isNaN(values[highest])) highest = index;
    }
    kept.add(Math.min(lowest, highest)).add(Math.max(lowest, highest));
  }
  if (values.length) kept.add(values.length - 1);
  return [...kept]
    .filter((index) => !Number.isNaN(values[index]))
    .map((index) => /** @type {[number, number]} */ ([x(index), y(values[index])]));
}

/**
 * Names each line at its end, with the names pushed apart and tied to their lines.
 * @param {Pen} pen
 * @param {(Series & { label: string, y: number })[]} ends
 * @param {number} right
 * @param {number} bottom
 */
function labelEnds(pen, ends, right, bottom) {
  const { em } = pen;
  const gap = 1.25 * em;
  let above = -Infinity;
  // The first series matter most, so a low chart names only those.
  ends = ends.slice(0, Math.floor((bottom - 0.6 * em) / gap) + 1);
  ends
    .sort((a, b) => a.y - b.y)
    .forEach(({ label, colour, y }, index) => {
      above = Math.min(Math.max(y, above + gap), bottom - (ends.length - 1 - index) * gap);
      pen.rule([right, y], [right + 0.9 * em, above], { colour });
      pen.text(pen.shorten(label, pen.width - right - 1.2 * em), right + 1.2 * em, above, { colour, bold: true });
    });
}
