// The questions before a change to students. A course's page and the panel of a league or a contest ask the same ones.
import { h } from "../../lib/dom.js";
import { isolated } from "../../lib/format.js";
import { ask, field, input } from "../../lib/forms.js";
import { fields, readControls, textControl, writeControls } from "./controls.js";

/** @import { Identity } from "#api" */

/** @typedef {Record<"name" | "real_name" | "student_id" | "section" | "team", string>} Details Empty text is none. */
/** @typedef {{ sections: string[], teams: string[] }} Suggestions */

/** @param {Identity} identity */
export function describe({ real_name, student_id }) {
  return [real_name, student_id].flatMap((text) => (text ? [isolated(text)] : [])).join(" · ");
}

/**
 * Where an order holds, as the end of a sentence.
 * @param {string | null | undefined} course None for a guest and for a built-in bot.
 */
function reach(course) {
  return course ? `in every league and contest of the course ${course}` : "in this league";
}

/**
 * @param {Suggestions} suggestions
 * @param {string} nameHint
 */
function detailControls({ sections, teams }, nameHint) {
  return {
    real_name: textControl("Real name", "For the grade sheet. The board never shows it."),
    student_id: textControl("Student number", "It finds her in your gradebook."),
    name: textControl("Display name", nameHint),
    section: textControl("Section", "", sections),
    team: textControl("Team", "Empty: she plays alone. A new name makes a new team.", teams),
  };
}

/**
 * @param {object} options
 * @param {string} options.title
 * @param {string | null} options.course
 * @param {Suggestions} options.suggestions
 * @param {boolean} options.asksPlace Whether to ask for her section and team.
 * @param {(details: Partial<Details>) => Promise<unknown>} options.add
 */
export function askToAdd({ title, course, suggestions, asksPlace, add }) {
  const all = detailControls(suggestions, "Everyone sees this. Empty: one is made up.");
  const { real_name, student_id, name } = all;
  const controls = asksPlace ? all : { real_name, student_id, name };
  function send() {
    const given = Object.entries(readControls(controls)).filter(([, text]) => text);
    const details = Object.fromEntries(given);
    if (!details.real_name && !details.student_id && !details.name) throw new Error("Type her name first.");
    return add(details);
  }
  const effect = course && `She gets one link, and a seat in all that is unfinished in the course ${course}.`;
  ask(title, "Add", send, effect && h("p", {}, effect), fields(controls));
}

/**
 * @param {Details} details
 * @param {Suggestions} suggestions
 * @param {(changes: Partial<Details>) => Promise<unknown>} change It gets only what she has changed.
 */
export function askToEdit(details, suggestions, change) {
  const controls = detailControls(suggestions, "Everyone sees this, unless she is in a team.");
  writeControls(controls, details);
  async function send() {
    const before = new Map(Object.entries(details));
    const changes = Object.entries(readControls(controls)).filter(([key, text]) => text !== before.get(key));
    if (changes.length) await change(Object.fromEntries(changes));
  }
  const effect = "Names change everywhere. A new section or team holds for what has not finished.";
  ask(`Edit ${isolated(details.name)}`, "Save", send, fields(controls), h("p", { class: "hint" }, effect));
}

/**
 * @param {string} name
 * @param {string | null | undefined} course
 * @param {(name: string) => Promise<unknown>} rename
 */
export function askToRename(name, course, rename) {
  const box = input({ name: "name", value: name });
  const control = field("New name", box, `It changes ${reach(course)}.`);
  ask(`Rename ${isolated(name)}`, "Rename", () => rename(box.value), control);
}

/**
 * @param {{ name: string, course?: string | null, members?: number, team?: string }} who `members` is for a whole team,
 *   and `team` for one who leaves hers.
 * @param {() => Promise<unknown>} remove
 */
export function askToRemove({ name, course, members = 1, team }, remove) {
  const subject = members > 1 ? `All ${members} members stop` : "This player stops";
  const effect = team
    ? `She leaves the grades and her token stops working, ${reach(course)}. Any others in ${isolated(team)} play on.`
    : `${subject} playing, and the name leaves the boards and the grades, ${reach(course)}.`;
  ask(
    `Remove ${isolated(name)}?`,
    "Remove",
    remove,
    h("p", {}, effect),
    h("p", {}, "Nothing is deleted. “Restore” brings back the seat, the scores and the same token, at any time."),
  );
}

/**
 * @param {string} name
 * @param {Identity[]} members
 * @param {(member: number) => Promise<unknown>} replace
 */
export function askForNewToken(name, members, replace) {
  const options = members.map((member, index) => h("option", {}, describe(member) || `Member ${index + 1}`));
  const choice = h("select", {}, ...options);
  ask(
    `A new token for ${isolated(name)}?`,
    "Make a new token",
    () => replace(Math.max(0, choice.selectedIndex)),
    members.length > 1 && field("For which member", choice, "The others keep theirs."),
    h("p", {}, "The old token and link stop working at once, in every league and contest. The scores stay."),
  );
}

/** @param {() => Promise<unknown>} replace */
export function askForAllNewTokens(replace) {
  const effect =
    "Every slip and token of these players stops working at once, in all their leagues and contests, and their bots are cut off. Their scores stay.";
  ask("New tokens for everyone?", "Replace every token", replace, h("p", {}, effect));
}
