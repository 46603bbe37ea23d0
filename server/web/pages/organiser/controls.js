// A form's fields for settings, each of which reads and writes its value as the server has it.
import { fill, h } from "../../lib/dom.js";
import { readNumber } from "../../lib/format.js";
import { field, input } from "../../lib/forms.js";

/** @typedef {{ element: HTMLElement, read: () => unknown, write: (value: any) => void }} Control */

/**
 * @param {string} label
 * @param {string} hint
 * @param {{ unit?: number, optional?: boolean }} [options] `unit` is 1000 for milliseconds that are shown as seconds.
 * @returns {Control}
 */
export function numberControl(label, hint, { unit = 1, optional = false } = {}) {
  const box = input({ inputmode: "decimal", required: !optional });
  return {
    element: field(label, box, hint),
    write: (value) => (box.value = value === null || value === undefined ? "" : String(value / unit)),
    read() {
      if (optional && !box.value.trim()) return null;
      // "1,700" rounds must not become 1.7.
      if (/^\s*[1-9]\d{0,2},\d{3}\s*$/.test(box.value))
        throw new Error(`${label}: “${box.value}” could mean two things. Write it without the comma.`);
      const number = readNumber(box.value);
      if (Number.isNaN(number)) throw new Error(`${label}: “${box.value}” is not a number.`);
      return unit === 1 ? number : Math.round(number * unit);
    },
  };
}

export function timingControls() {
  return {
    deadline_ms: numberControl("Deadline, in seconds", "The longest ordinary round.", { unit: 1000 }),
    pace_ms: numberControl("Pace, in seconds", "The shortest round. 0 is as fast as they answer.", { unit: 1000 }),
  };
}

/**
 * @param {string} label
 * @param {string} hint
 * @param {[string | number, string][]} choices
 * @returns {Control}
 */
export function choiceControl(label, hint, choices) {
  const select = h("select", {}, ...choices.map(([value, text]) => h("option", { value }, text)));
  return {
    element: field(label, select, hint),
    write: (value) => (select.value = String(value)),
    read: () => choices[select.selectedIndex][0],
  };
}

/** @returns {Control & { offer: (bots: { name: string, summary: string }[]) => void }} */
export function botsControl() {
  const box = h("textarea", { rows: 4, spellcheck: "false" });
  const buttons = h("div", { class: "buttons" });
  const read = () =>
    box.value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  const write = (/** @type {string[]} */ specs) => (box.value = specs.join("\n"));
  return {
    element: h(
      "div",
      { class: "whole" },
      field("Built-in bots", box, "One a line, such as level-k:k=2,count=5."),
      buttons,
    ),
    read,
    write,
    offer: (bots) =>
      fill(
        buttons,
        ...bots.map(({ name, summary }) =>
          h(
            "button",
            { type: "button", class: "small", title: summary, onclick: () => write([...read(), name]) },
            `+ ${name}`,
          ),
        ),
      ),
  };
}

/** @param {Record<string, Control>} controls */
export function readControls(controls) {
  return Object.fromEntries(Object.entries(controls).map(([key, control]) => [key, control.read()]));
}

/**
 * @param {Record<string, Control>} controls
 * @param {Record<string, any>} settings
 */
export function writeControls(controls, settings) {
  for (const [key, control] of Object.entries(controls)) if (key in settings) control.write(settings[key]);
}

/** @param {string} [value] */
export function idInput(value) {
  return input({ value, maxlength: 40, placeholder: "week-1" });
}
