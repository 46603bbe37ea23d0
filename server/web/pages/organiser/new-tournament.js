// The form for a new league or contest, which a preset, a TOML file or an earlier one fills.
import { call } from "../../lib/api.js";
import { h, panel } from "../../lib/dom.js";
import { fileButton, form, problemBox } from "../../lib/forms.js";
import { t } from "../../lib/locale.js";
import {
  choiceControl,
  fields,
  idControl,
  numberControl,
  readControls,
  timeControl,
  writeControls,
} from "./controls.js";
import { audienceFields } from "./audience.js";
import { goTo, order } from "./session.js";
import { ruleControls } from "./settings.js";

/** @import { LeagueInfo, Preset } from "#api" */
/** @import { Child } from "../../lib/dom.js" */
/** @import { Tournament } from "../../lib/feed.js" */
/** @import { Controls } from "./controls.js" */

/** @typedef {Awaited<ReturnType<typeof audienceFields>>} Audience */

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
const PRESET_TITLES = {
  quick: t("Quick bot league"),
  contest: t("Graded league"),
  "by-hand": t("By hand"),
  "two-thirds": t("Two thirds of the mean"),
  "two-halves": t("Two halves"),
};

/**
 * @param {Tournament["kind"]} kind
 * @param {string | null} from The one whose settings, players and tokens the new one takes.
 * @param {string | null} course The one that it is for, at first.
 */
export async function newTournament(kind, from, course) {
  const audience = await audienceFields(from ? { kind, id: from } : null, course);
  const own = await (kind === "league" ? leagueFields(from, audience) : contestFields(from, audience));
  const { id: name, ...common } = own.common;
  if (from) name.write(nextId(from));

  async function create() {
    const { id } = await own.create();
    goTo(`${kind}=${id}`);
  }
  const more = h("details", {}, h("summary", {}, t("More settings")), fields(own.rare));
  const label = kind === "league" ? t("Create the league") : t("Create the contest");
  const settings = form(label, create, fields({ id: name, ...audience.controls, ...common }), more);
  // A field that is folded away cannot show the browser's own complaint, and the server's is clearer anyway.
  settings.noValidate = true;

  const problem = problemBox();
  const title = kind === "league" ? t("New league") : t("New contest");
  const header = [
    from ? t("Run {id} again", { id: from }) : title,
    fileButton(t("Open a TOML file"), problem, own.openFile),
  ];
  return panel("create", header, ...own.introduction, problem, settings);
}

/**
 * @param {string | null} from
 * @param {Audience} audience
 * @returns {Promise<OwnFields>}
 */
async function leagueFields(from, audience) {
  const rules = await ruleControls();
  const offered = await call("GET /v1/presets");
  const earlier = from ? await call("GET /v1/leagues/{id}", { id: from }) : null;
  const common = {
    id: idControl("week-1"),
    rounds: numberControl(t("Rounds"), t("0 is endless.")),
    entry: choiceControl(t("Who may join"), t("Besides those who have a seat."), [
      ["open", t("Anyone")],
      ["code", t("Anyone with the code")],
      ["roster", t("Nobody else")],
    ]),
    close: choiceControl(t("Who closes a round"), t("The deadline closes it in any case."), [
      ["auto", t("The last answer")],
      ["organiser", t("You")],
    ]),
    ...rules.common,
  };
  const rare = {
    ...rules.rare,
    start_when_players: numberControl(t("Start at this many players"), t("Empty: you start it."), { optional: true }),
    max_players: numberControl(t("Most players"), t("Built-in bots count.")),
  };
  const controls = { ...common, ...rare };
  const presets = presetChoice(earlier ? presetsAfter(earlier, offered.presets) : offered.presets, controls);
  // A league for a course is for that course alone, until she says otherwise.
  const closeToOthers = () => audience.read().course && common.entry.write("roster");
  presets.addEventListener("change", closeToOthers);
  audience.controls.course.element.addEventListener("change", closeToOthers);
  closeToOthers();
  return {
    introduction: [from && h("p", {}, t("The new league starts from zero.")), presets],
    common,
    rare,
    async openFile(file) {
      writeControls(controls, await order("POST /v1/settings", {}, file));
      for (const radio of presets.querySelectorAll("input")) radio.checked = false;
    },
    create() {
      const players = audience.read();
      const settings = { ...readControls(controls), ...players };
      if (from && players.from === from)
        return order("POST /v1/leagues/{id}/again", { id: from }, { ...settings, from: undefined });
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
    { name: t("As {id}", { id }), summary: t("The same settings again."), settings },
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
  return h("div", { class: "presets", role: "radiogroup", "aria-label": t("Presets") }, ...choices);
}

/**
 * @param {string | null} from
 * @param {Audience} audience
 * @returns {Promise<OwnFields>}
 */
async function contestFields(from, audience) {
  const rules = await ruleControls();
  const start = from ? await call("GET /v1/contests/{id}", { id: from }) : (await call("GET /v1/presets")).contest;
  const contest = {
    id: idControl("final"),
    heats: numberControl(t("Heats"), t("In each, the class is dealt into new groups. More heats leave less to luck.")),
    group_size: numberControl(
      t("Group size"),
      t("Empty: from 2 to 4, by the size of the class. In smaller groups, friends gain less."),
      { optional: true },
    ),
    play: choiceControl(t("Where the bots run"), t("Hosted play needs a runner."), [
      ["connected", t("On the students’ machines")],
      ["hosted", t("Hosted, from their hand-ins")],
    ]),
    closes_at: timeControl(t("Start by itself at"), t("Empty: you start it.")),
  };
  const rare = {
    min_seats: numberControl(t("Fewest seats"), t("Steady built-in bots bring each league up to this many.")),
    measure: choiceControl(t("Score"), t("A student’s, from her heats."), [
      ["middle", t("Mean without the best and worst quarter")],
      ["mean", t("Mean of all")],
    ]),
  };
  const common = { rounds: numberControl(t("Rounds"), t("In each heat.")), ...rules.common };
  const league = { ...common, ...rules.rare };
  const own = { ...contest, ...rare };
  writeControls(own, { ...start, id: "", closes_at: null });
  writeControls(league, start?.league ?? {});
  const purpose = t(
    "A contest ranks the class over many small leagues, so that luck counts for little. Students start their bots once.",
  );
  return {
    introduction: [
      h("p", {}, purpose),
      from && start?.play === "hosted" && h("p", {}, t("The players of {id} keep their code.", { id: from })),
    ],
    common: { ...contest, ...common },
    rare: { ...rare, ...rules.rare },
    async openFile(file) {
      const settings = await order("POST /v1/settings/contest", {}, file);
      writeControls(own, settings);
      // The answer has only what the file sets.
      writeControls(league, settings.league ?? {});
    },
    create() {
      const settings = readControls(own);
      settings.group_size ??= undefined;
      settings.closes_at ??= undefined;
      const players = audience.read();
      const with_code = from !== null && players.from === from;
      return order("POST /v1/contests", {}, { ...settings, ...players, with_code, league: readControls(league) });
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
