// The questions before a change to students. A course's page and the panel of a league or a contest ask the same ones.
import { h } from "../../lib/dom.js";
import { isolated } from "../../lib/format.js";
import { ask, field, input } from "../../lib/forms.js";
import { t } from "../../lib/locale.js";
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
  return course ? t("in every league and contest of the course {course}", { course }) : t("in this league");
}

/**
 * @param {Suggestions} suggestions
 * @param {string} nameHint
 */
function detailControls({ sections, teams }, nameHint) {
  return {
    real_name: textControl(t("Real name"), t("For the grade sheet. The board never shows it.")),
    student_id: textControl(t("Student number"), t("It finds her in your gradebook.")),
    name: textControl(t("Display name"), nameHint),
    section: textControl(t("Section"), "", sections),
    team: textControl(t("Team"), t("Empty: she plays alone. A new name makes a new team."), teams),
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
  const all = detailControls(suggestions, t("Everyone sees this. Empty: one is made up."));
  const { real_name, student_id, name } = all;
  const controls = asksPlace ? all : { real_name, student_id, name };
  function send() {
    const given = Object.entries(readControls(controls)).filter(([, text]) => text);
    const details = Object.fromEntries(given);
    if (!details.real_name && !details.student_id && !details.name) throw new Error(t("Type her name first."));
    return add(details);
  }
  const effect =
    course && t("She gets one link, and a seat in all that is unfinished in the course {course}.", { course });
  ask(title, t("Add"), send, effect && h("p", {}, effect), fields(controls));
}

/**
 * @param {Details} details
 * @param {Suggestions} suggestions
 * @param {(changes: Partial<Details>) => Promise<unknown>} change It gets only what she has changed.
 */
export function askToEdit(details, suggestions, change) {
  const controls = detailControls(suggestions, t("Everyone sees this, unless she is in a team."));
  writeControls(controls, details);
  async function send() {
    const before = new Map(Object.entries(details));
    const changes = Object.entries(readControls(controls)).filter(([key, text]) => text !== before.get(key));
    if (changes.length) await change(Object.fromEntries(changes));
  }
  const effect = t("Names change everywhere. A new section or team holds for what has not finished.");
  ask(
    t("Edit {name}", { name: isolated(details.name) }),
    t("Save"),
    send,
    fields(controls),
    h("p", { class: "hint" }, effect),
  );
}

/**
 * @param {string} name
 * @param {string | null | undefined} course
 * @param {(name: string) => Promise<unknown>} rename
 */
export function askToRename(name, course, rename) {
  const box = input({ name: "name", value: name });
  const control = field(t("New name"), box, t("It changes {where}.", { where: reach(course) }));
  ask(t("Rename {name}", { name: isolated(name) }), t("Rename"), () => rename(box.value), control);
}

/**
 * @param {{ name: string, course?: string | null, members?: number, team?: string }} who `members` is for a whole team,
 *   and `team` for one who leaves hers.
 * @param {() => Promise<unknown>} remove
 */
export function askToRemove({ name, course, members = 1, team }, remove) {
  const where = reach(course);
  const stop =
    members > 1
      ? t("All {members} members stop playing, and the name leaves the boards and the grades, {where}.", {
          members,
          where,
        })
      : t("This player stops playing, and the name leaves the boards and the grades, {where}.", { where });
  const effect = team
    ? t("She leaves the grades and her token stops working, {where}. Any others in {team} play on.", {
        where,
        team: isolated(team),
      })
    : stop;
  ask(
    t("Remove {name}?", { name: isolated(name) }),
    t("Remove"),
    remove,
    h("p", {}, effect),
    h("p", {}, t("Nothing is deleted. “Restore” brings back the seat, the scores and the same token, at any time.")),
  );
}

/**
 * @param {string} name
 * @param {Identity[]} members
 * @param {(member: number) => Promise<unknown>} replace
 */
export function askForNewToken(name, members, replace) {
  const options = members.map((member, index) =>
    h("option", {}, describe(member) || t("Member {index}", { index: index + 1 })),
  );
  const choice = h("select", {}, ...options);
  ask(
    t("A new token for {name}?", { name: isolated(name) }),
    t("Make a new token"),
    () => replace(Math.max(0, choice.selectedIndex)),
    members.length > 1 && field(t("For which member"), choice, t("The others keep theirs.")),
    h("p", {}, t("The old token and link stop working at once, in every league and contest. The scores stay.")),
  );
}

/** @param {() => Promise<unknown>} replace */
export function askForAllNewTokens(replace) {
  const effect = t(
    "Every slip and token of these players stops working at once, in all their leagues and contests, and their bots are cut off. Their scores stay.",
  );
  ask(t("New tokens for everyone?"), t("Replace every token"), replace, h("p", {}, effect));
}
