// A form's fields for settings, each of which reads and writes its value as the server has it.
import { fill, h } from "../../lib/dom.js";
import { field, input } from "../../lib/forms.js";
import { t } from "../../lib/locale.js";
import { factorText, readNumber } from "../../lib/typed.js";

/** @typedef {{ element: HTMLElement, read: () => any, write: (value: any) => void }} Control */
/** @typedef {Record<string, Control>} Controls By the setting's key. */

/**
 * @param {string} label
 * @param {string} hint
 * @param {{ unit?: number, optional?: boolean }} [options] `unit` is 1000 for milliseconds that are shown as seconds.
 * @returns {Control}
 */
export function numberControl(label, hint, { unit, optional = false } = {}) {
  const box = input({ inputmode: "decimal", required: !optional, "data-unit": unit });
  return {
    element: field(label, box, hint),
    write: (value) => (box.value = value === null || value === undefined ? "" : String(value / (unit ?? 1))),
    read() {
      if (optional && !box.value.trim()) return null;
      const values = { label, typed: box.value };
      if (!box.value.trim()) throw new Error(t("“{label}”: fill in a number.", values));
      // "1,700" rounds must not become 1.7.
      if (/^\s*[1-9]\d{0,2},\d{3}\s*$/.test(box.value))
        throw new Error(t("“{label}”: {typed} could mean two things. Write it without the comma.", values));
      const number = readNumber(box.value);
      if (!(number >= 0)) throw new Error(t("“{label}”: {typed} is not a number of 0 or more.", values));
      return unit ? Math.round(number * unit) : number;
    },
  };
}

/** @returns {Control} The server reads what she typed, be it a decimal or a fraction. */
export function factorControl() {
  const box = input();
  return {
    element: field(t("Factor"), box, t("G is this times the mean, such as 0.618 or 2/3.")),
    write: (factor) => (box.value = typeof factor === "number" ? factorText(factor) : factor),
    read: () => box.value,
  };
}

/** @typedef {[value: string | number, text: string][]} Choices */

/**
 * @param {string} label
 * @param {string} hint
 * @param {Choices} choices
 * @returns {Control & { offer: (choices: Choices) => void }}
 */
export function choiceControl(label, hint, choices) {
  const select = h("select");
  /** @param {Choices} offered */
  function offer(offered) {
    choices = offered;
    fill(select, ...choices.map(([value, text]) => h("option", { value }, text)));
  }
  offer(choices);
  return {
    element: field(label, select, hint),
    write: (value) => (select.value = String(value)),
    read: () => choices[select.selectedIndex]?.[0],
    offer,
  };
}

/**
 * @param {string} label
 * @param {string} hint
 * @param {string[]} [suggestions]
 * @returns {Control} It may be left empty.
 */
export function textControl(label, hint, suggestions = []) {
  const list = h("datalist", { id: `suggestions-${lists++}` }, ...suggestions.map((value) => h("option", { value })));
  const box = input({ required: false, list: suggestions.length > 0 && list.id });
  const element = field(label, box, hint);
  element.append(list);
  return { element, write: (text) => (box.value = text), read: () => box.value.trim() };
}
let lists = 0;

/**
 * @param {{ name: string, summary: string }[]} catalogue
 * @returns {Control}
 */
export function botsControl(catalogue) {
  const box = h("textarea", { rows: 3, spellcheck: "false" });
  const read = () =>
    box.value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  const write = (/** @type {string[]} */ specs) => (box.value = specs.join("\n"));
  const buttons = catalogue.map(({ name, summary }) =>
    h(
      "button",
      {
        type: "button",
        class: "small",
        title: summary,
        onclick: () => write([...read(), name]),
      },
      `+ ${name}`,
    ),
  );
  const hint = t("One a line, such as level-k:k=2,count=5.");
  const element = h(
    "div",
    { class: "whole" },
    field(t("Built-in bots"), box, hint),
    h("div", { class: "buttons" }, ...buttons),
  );
  return { element, read, write };
}

/**
 * @param {string} placeholder
 * @returns {Control}
 */
export function idControl(placeholder) {
  const box = input({ maxlength: 40, placeholder });
  return {
    element: field(t("of a league or course|Name"), box, t("Letters a to z, digits and hyphens.")),
    read: () => box.value.trim(),
    write: (id) => (box.value = id),
  };
}

/**
 * Lays the controls out. Each is named by its key, which lets a form put the label in a refusal that names the key.
 * @param {Controls} controls
 */
export function fields(controls) {
  for (const [key, { element }] of Object.entries(controls))
    element.querySelector("input, select, textarea")?.setAttribute("name", key);
  return h("div", { class: "fields" }, ...Object.values(controls).map(({ element }) => element));
}

/**
 * @param {Controls} controls
 * @returns {Record<string, any>} What she typed, which only the server can judge.
 */
export function readControls(controls) {
  return Object.fromEntries(Object.entries(controls).map(([key, control]) => [key, control.read()]));
}

/**
 * @param {Controls} controls
 * @param {Record<string, any>} settings
 */
export function writeControls(controls, settings) {
  for (const [key, control] of Object.entries(controls)) if (key in settings) control.write(settings[key]);
}

/**
 * @param {string} label
 * @param {string} hint
 * @returns {Control} It shows the time on this computer's clock.
 */
export function timeControl(label, hint) {
  const box = h("input", { type: "datetime-local" });
  return {
    element: field(label, box, hint),
    write(time) {
      // The field counts as if its clock were UTC.
      box.valueAsNumber = time ? Date.parse(time) - new Date(time).getTimezoneOffset() * 60_000 : NaN;
    },
    read() {
      if (box.validity.badInput) throw new Error(t("“{label}”: fill in both the day and the time.", { label }));
      return box.value ? new Date(box.value).toISOString() : null;
    },
  };
}
