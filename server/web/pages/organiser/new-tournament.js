// The form for a new league or contest, which a preset, a TOML file or an earlier one fills.
import { call } from "../../lib/api.js";
import { h, panel } from "../../lib/dom.js";
import { fileButton, form, problemBox } from "../../lib/forms.js";
import {
  choiceControl,
  fields,
  idControl,
  numberControl,
  readControls,
  timeControl,
  writeControls,
} from "./controls.js";
import { goTo, order } from "./session.js";
import { ruleControls } from "./settings.js";

/** @import { LeagueInfo, Preset } from "#api" */
/** @import { Child } from "../../lib/dom.js" */
/** @import { Tournament } from "../../lib/feed.js" */
/** @import { Controls } from "./controls.js" */

/**
 * What the forms for a league and for a contest do not share.
 * @typedef {object} OwnFields
 * @property {Child[]} introduction
 * @property {Controls} common
 * @property {Controls} rare These are folded away.
 * @property {(file: File) => Promise<void>} openFile
 * @property {() => Promise<{ id: string }>} create
 */

/** @type {Record<string, string>} */
const PRESET_TITLES = { quick: "Quick bot league", contest: "Graded league", "by-hand": "By hand" };
/** How many of the newest leagues are offered as the source of the players. */
const SOURCES = 50;

/**
 * @param {Tournament["kind"]} kind
 * @param {string | null} from The one whose settings, players and tokens the new one takes.
 */
export async function newTournament(kind, from) {
  const own = await (kind === "league" ? leagueFields(from) : contestFields(from));
  if (from) own.common.id.write(nextId(from));

  async function create() {
    const { id } = await own.create();
    goTo(`${kind}=${id}`);
  }
  const more = h("details", {}, h("summary", {}, "More settings"), fields(own.rare));
  const settings = form(`Create the ${kind}`, create, fields(own.common), more);
  // A field that is folded away cannot show the browser's own complaint, and the server's is clearer anyway.
  settings.noValidate = true;

  const problem = problemBox();
  const header = [from ? `Run ${from} again` : `New ${kind}`, fileButton("Open a TOML file", problem, own.openFile)];
  return panel("create", header, ...own.introduction, problem, settings);
}

/**
 * @param {string | null} from
 * @returns {Promise<OwnFields>}
 */
async function leagueFields(from) {
  const rules = await ruleControls();
  const offered = await call("GET /v1/presets");
  const earlier = from ? await call("GET /v1/leagues/{id}", { id: from }) : null;
  const common = {
    id: idControl("week-1"),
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
  const presets = presetChoice(earlier ? presetsAfter(earlier, offered.presets) : offered.presets, controls);
  return {
    introduction: [
      from && h("p", {}, `The new league has the players and tokens of ${from}, and starts from zero.`),
      presets,
    ],
    common,
    rare,
    async openFile(file) {
      writeControls(controls, await order("POST /v1/settings", {}, file));
      for (const radio of presets.querySelectorAll("input")) radio.checked = false;
    },
    create() {
      const settings = readControls(controls);
      if (from) return order("POST /v1/leagues/{id}/again", { id: from }, settings);
      return order("POST /v1/leagues", {}, settings);
    },
  };
}

/**
 * @param {LeagueInfo} earlier
 * @param {Preset[]} presets
 * @returns {Preset[]}
 */
function presetsAfter({ id, ...settings }, presets) {
  // Another way of playing must not open a roster to everyone, or lose its seats.
  const admission = { entry: settings.entry, max_players: settings.max_players };
  return [
    { name: `As ${id}`, summary: "The same settings again.", settings },
    ...presets.map((preset) => ({ ...preset, settings: { ...preset.settings, ...admission } })),
  ];
}

/**
 * @param {Preset[]} presets The first is chosen.
 * @param {Controls} controls
 */
function presetChoice(presets, controls) {
  writeControls(controls, presets[0].settings);
  const choices = presets.map(({ name, summary, settings }, index) => {
    const onchange = () => writeControls(controls, settings);
    const radio = h("input", { type: "radio", name: "preset", checked: index === 0, onchange });
    return h("label", {}, radio, h("strong", {}, PRESET_TITLES[name] ?? name), h("small", {}, summary));
  });
  return h("div", { class: "presets", role: "radiogroup", "aria-label": "Presets" }, ...choices);
}

/**
 * @param {string | null} from
 * @returns {Promise<OwnFields>}
 */
async function contestFields(from) {
  const rules = await ruleControls();
  const start = from ? await call("GET /v1/contests/{id}", { id: from }) : (await call("GET /v1/presets")).contest;
  const { contests } = await call("GET /v1/contests");
  const { leagues } = await call("GET /v1/leagues", { limit: SOURCES });
  /** @type {[string, string][]} */
  const sources = [...contests, ...leagues]
    .filter(({ id, seats }) => seats > 0 || id === from)
    .map(({ id }) => [id, `Those of ${id}`]);
  const contest = {
    id: idControl("final"),
    from: choiceControl("Players", "Those of an earlier league or contest keep their tokens.", [
      ["", "From a class list, in the next step"],
      ...sources,
    ]),
    heats: numberControl("Heats", "In each, the class is dealt into new groups. More heats leave less to luck."),
    group_size: numberControl(
      "Group size",
      "Empty: a fifth of the class, from 4 to 10. In smaller groups, friends gain less.",
      { optional: true },
    ),
    play: choiceControl("Where the bots run", "Hosted play needs a runner.", [
      ["connected", "On the students’ machines"],
      ["hosted", "Hosted, from their hand-ins"],
    ]),
    closes_at: timeControl("Start by itself at", "Empty: you start it."),
  };
  const common = { rounds: numberControl("Rounds", "In each heat."), ...rules.common };
  const league = { ...common, ...rules.rare };
  writeControls(contest, { ...start, id: "", from: from ?? "", closes_at: null });
  writeControls(league, start?.league ?? {});
  const purpose =
    "A contest ranks the class over many small leagues, so that luck counts for little. Students start their bots once.";
  return {
    introduction: [h("p", {}, purpose)],
    common: { ...contest, ...common },
    rare: rules.rare,
    async openFile(file) {
      const settings = await order("POST /v1/settings/contest", {}, file);
      writeControls(contest, settings);
      writeControls(league, settings.league ?? {});
    },
    create() {
      const settings = readControls(contest);
      settings.from ||= undefined;
      settings.group_size ??= undefined;
      settings.closes_at ??= undefined;
      return order("POST /v1/contests", {}, { ...settings, league: readControls(league) });
    },
  };
}

/**
 * "week-2" after "week-1".
 * @param {string} id
 */
function nextId(id) {
  const [, stem, number] = /^(.*?)(\d*)$/.exec(id) ?? [];
  return number ? stem + String(Number(number) + 1).padStart(number.length, "0") : `${stem}-2`;
}
