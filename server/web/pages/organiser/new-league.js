// The form for a new league, which a preset, a TOML file or an earlier league fills.
import { call, leagueRoute } from "../../lib/api.js";
import { h, panel } from "../../lib/dom.js";
import { fileButton, problemBox } from "../../lib/forms.js";
import { choiceControl, idControl, numberControl, readControls, writeControls } from "./controls.js";
import { goTo, nextId, order } from "./session.js";
import { ruleControls, settingsForm } from "./settings.js";

/** @typedef {{ name: string, summary: string, settings: Record<string, unknown> }} Preset */

/** @type {Record<string, string>} */
const PRESET_TITLES = { quick: "Quick bot league", contest: "Graded league", "by-hand": "By hand" };

/** @param {string | null} from The league whose players and tokens the new one takes. */
export async function newLeague(from) {
  const [rules, offered, earlier] = await Promise.all([
    ruleControls(),
    call("GET", "/v1/presets"),
    from && call("GET", leagueRoute(from)),
  ]);
  const common = {
    id: idControl(),
    rounds: numberControl("Rounds", "0 is endless."),
    entry: choiceControl("Who may join", "You import a class list in the next step.", [
      ["open", "Anyone"],
      ["code", "Anyone with the code"],
      ["roster", "The roster"],
    ]),
    ...rules.common,
  };
  const rare = {
    ...rules.rare,
    start_when_players: numberControl("Start at this many players", "Empty: you start it.", { optional: true }),
    max_players: numberControl("Most players", "Built-in bots count."),
  };
  const controls = { ...common, ...rare };

  /** @type {Preset[]} */
  let presets = offered.presets;
  if (earlier) {
    const { id, ...settings } = earlier;
    // Another way of playing must not open a roster to everyone, or lose its seats.
    const admission = { entry: settings.entry, max_players: settings.max_players };
    presets = [
      { name: `As ${id}`, summary: "The same settings again.", settings },
      ...presets.map((preset) => ({ ...preset, settings: { ...preset.settings, ...admission } })),
    ];
    controls.id.write(nextId(id));
  }
  const choices = presets.map(({ name, summary, settings }, index) => {
    const onchange = () => writeControls(controls, settings);
    const radio = h("input", { type: "radio", name: "preset", checked: index === 0, onchange });
    return h("label", {}, radio, h("strong", {}, PRESET_TITLES[name] ?? name), h("small", {}, summary));
  });
  const presetGroup = h("div", { class: "presets", role: "radiogroup", "aria-label": "Presets" }, ...choices);
  writeControls(controls, presets[0].settings);

  const problem = problemBox();
  const fromFile = fileButton("Open a TOML file", problem, async (file) => {
    writeControls(controls, await order("POST", "/v1/settings", file));
    for (const radio of presetGroup.querySelectorAll("input")) radio.checked = false;
  });
  const create = async () => {
    const { id } = await order("POST", from ? `${leagueRoute(from)}/again` : "/v1/leagues", readControls(controls));
    goTo(`league=${id}`);
  };
  return panel(
    "create",
    [from ? `Run ${from} again` : "New league", fromFile],
    from && h("p", {}, `The new league has the players and tokens of ${from}, and starts from zero.`),
    presetGroup,
    problem,
    settingsForm("Create the league", create, common, rare),
  );
}
