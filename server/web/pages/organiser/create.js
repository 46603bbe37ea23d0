// The form for a new league. A preset or a TOML file fills it; the server judges the values.
import { call } from "../../lib/api.js";
import { h, panel } from "../../lib/dom.js";
import { attempt, field, fileButton, form, problemBox } from "../../lib/forms.js";
import {
  botsControl,
  choiceControl,
  idInput,
  numberControl,
  readControls,
  timingControls,
  writeControls,
} from "./controls.js";
import { goTo, order } from "./session.js";

/** @import { Control } from "./controls.js" */

/** @type {Record<string, string>} */
const PRESET_TITLES = { quick: "Quick bot league", contest: "Graded contest", "by-hand": "By hand" };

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
    async () =>
      goTo(`league=${(await order("POST", "/v1/leagues", { id: id.value.trim(), ...readControls(controls) })).id}`),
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
