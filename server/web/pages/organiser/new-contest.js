// The form for a new contest.
import { call } from "../../lib/api.js";
import { contestRoute } from "../../lib/contests.js";
import { h, panel } from "../../lib/dom.js";
import { fileButton, problemBox } from "../../lib/forms.js";
import { choiceControl, idControl, numberControl, readControls, timeControl, writeControls } from "./controls.js";
import { goTo, nextId, order } from "./session.js";
import { ruleControls, settingsForm } from "./settings.js";

/** @import { Control } from "./controls.js" */

/** How many of the newest leagues are offered as the source of the players. */
const SOURCES = 50;

/** @param {string | null} from The contest whose settings, players and tokens the new one takes. */
export async function newContest(from) {
  const [rules, start, { contests }, { leagues }] = await Promise.all([
    ruleControls(),
    from ? call("GET", contestRoute(from)) : call("GET", "/v1/presets").then(({ contest }) => contest),
    call("GET", "/v1/contests"),
    call("GET", `/v1/leagues?limit=${SOURCES}`),
  ]);
  /** @type {[string, string][]} */
  const sources = [...contests, ...leagues]
    .filter(({ id, seats }) => seats > 0 || id === from)
    .map(({ id }) => [id, `Those of ${id}`]);
  const own = {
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
  writeControls(own, { ...start, id: from ? nextId(from) : "", from: from ?? "", closes_at: null });
  writeControls(league, start.league);

  const problem = problemBox();
  const fromFile = fileButton("Open a TOML file", problem, async (file) => {
    const settings = await order("POST", "/v1/settings/contest", file);
    writeControls(own, settings);
    writeControls(league, settings.league);
  });
  const create = async () => {
    const given = Object.entries(readControls(own)).filter(
      ([key, value]) => key === "id" || (value !== null && value !== ""),
    );
    const { id } = await order("POST", "/v1/contests", { ...Object.fromEntries(given), league: readControls(league) });
    goTo(`contest=${id}`);
  };
  return panel(
    "create",
    [from ? `Run ${from} again` : "New contest", fromFile],
    h(
      "p",
      {},
      "A contest ranks the class over many small leagues, so that luck counts for little. Students start their bots once.",
    ),
    problem,
    settingsForm("Create the contest", create, { ...own, ...common }, rules.rare),
  );
}
