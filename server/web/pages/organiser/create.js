// The form for a new league. A preset or a TOML file fills it; the server judges the values.
import { call } from "../../lib/api.js";
import { fill, h, panel } from "../../lib/dom.js";
import { readNumber } from "../../lib/format.js";
import { attempt, field, fileButton, form, input, problemBox } from "../../lib/forms.js";
import { goTo, order } from "./session.js";

/** @typedef {{ element: HTMLElement, read: () => unknown, write: (value: any) => void }} Control */

/** @type {Record<string, string>} */
const PRESET_TITLES = { quick: "Quick bot league", contest: "Graded contest", "by-hand": "By hand" };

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
function botsControl() {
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

export function createForm() {
  const id = idInput();
  const bots = botsControl();
  const common = {
    rounds: numberControl("Rounds", "0 is endless."),
    entry: choiceControl("Who may join", "You import a roster in the next step.", [
      ["open", "Anyone"],
      ["code", "Anyone with the code"],
      ["roster", "The roster"],
    ]),
    ...timingControls(),
    wildcard: numberControl("Wildcard", "The chance of an extra random number, which keeps G from collapsing."),
    bots,
  };
  const rare = {
    numbers: choiceControl("Numbers", "For each player and round.", [
      [1, "One"],
      [2, "Two"],
    ]),
    scoring: choiceControl("Scoring", "N is how many played the round.", [
      ["winner", "Winner: nearest +1"],
      ["classic", "Classic: nearest +N, farthest −2"],
    ]),
    factor: numberControl("Factor", "G is this times the mean."),
    start_when_players: numberControl("Start at this many players", "Empty: you start it.", { optional: true }),
    max_players: numberControl("Most players", "Built-in bots count."),
    patience_ms: numberControl(
      "Patience, in seconds",
      "After missing every round for this long, a player is not waited for.",
      { unit: 1000 },
    ),
    quorum: numberControl("Quorum", "The share of the last round’s players without whom a round is held."),
  };
  const controls = { ...common, ...rare };
  const grid = (/** @type {Record<string, Control>} */ group) => Object.values(group).map(({ element }) => element);

  const problem = problemBox();
  const presets = h("div", { class: "presets", role: "radiogroup", "aria-label": "Presets" });
  const fromFile = fileButton("Open a TOML file", problem, async (file) => {
    const settings = await order("POST", "/v1/settings", file);
    writeControls(controls, settings);
    id.value = settings.id;
    for (const radio of presets.querySelectorAll("input")) radio.checked = false;
  });
  const settingsForm = form(
    "Create the league",
    async () => goTo((await order("POST", "/v1/leagues", { id: id.value.trim(), ...readControls(controls) })).id),
    h("div", { class: "fields" }, field("Name", id, "Letters a to z, digits and hyphens."), ...grid(common)),
    h("details", {}, h("summary", {}, "More settings"), h("div", { class: "fields" }, ...grid(rare))),
  );
  // A field that is folded away cannot show the browser's own complaint; the server's is clearer anyway.
  settingsForm.noValidate = true;

  attempt(problem, async () => {
    const [offered, catalogue] = await Promise.all([call("GET", "/v1/presets"), call("GET", "/v1/bots")]);
    bots.offer(catalogue.bots);
    for (const { name, summary, settings } of offered.presets) {
      const radio = h("input", { type: "radio", name: "preset", onchange: () => writeControls(controls, settings) });
      presets.append(h("label", {}, radio, h("strong", {}, PRESET_TITLES[name] ?? name), h("small", {}, summary)));
    }
    presets.querySelector("input")?.click();
  })();
  return panel("create", ["New league", fromFile], presets, problem, settingsForm);
}
