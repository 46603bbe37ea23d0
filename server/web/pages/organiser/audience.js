// The fields that say whom a new league or contest is for.
import { call } from "../../lib/api.js";
import { plain } from "../../lib/format.js";
import { t } from "../../lib/locale.js";
import { choiceControl } from "./controls.js";
import { order } from "./session.js";

/** @import { Tournament } from "../../lib/feed.js" */

/** How many of the newest leagues are offered as the source of the players. */
const SOURCES = 50;
/** A course may have the id of a league, so its choice is marked. */
const COURSE = "course:";

/**
 * @param {Tournament | null} earlier The one that is run again.
 * @param {string | null} course The one to choose at first.
 */
export async function audienceFields(earlier, course) {
  const { courses } = await order("GET /v1/courses");
  const earlierRoster = earlier && (await order(`GET /v1/${earlier.kind}s/{id}/roster`, { id: earlier.id }));
  /** @type {[string, string][]} */
  const choices = [["", t("Nobody yet")]];
  for (const { id, students } of courses)
    choices.push([
      COURSE + id,
      t(["The course {id}, {count} student", "The course {id}, {count} students"], { id, count: students }),
    ]);
  for (const id of await sources(earlier)) choices.push([id, t("Those of {id}", { id })]);
  const players = choiceControl(
    t("Players"),
    t("They keep their links. Or import a class list in the next step."),
    choices,
  );
  const section = choiceControl(t("Section"), t("Latecomers get a seat too."), []);

  function read() {
    /** @type {string} */
    const chosen = players.read();
    const isCourse = chosen.startsWith(COURSE);
    return {
      course: isCourse ? chosen.slice(COURSE.length) : undefined,
      from: (!isCourse && chosen) || undefined,
      section: section.read() || undefined,
    };
  }

  function offerSections() {
    const { course, from } = read();
    const isAgain = earlier !== null && from === earlier.id;
    const sections = courses.find(({ id }) => id === (isAgain ? earlierRoster?.course : course))?.sections ?? [];
    const ownSection = isAgain && earlierRoster?.section;
    /** @type {[string, string][]} */
    const offered = sections.map((name) => [name, plain(name)]);
    // The server gives a rerun the earlier one's section, unless it is told another.
    section.offer(ownSection ? offered : [["", t("The whole course")], ...offered]);
    section.write(ownSection || "");
    section.element.hidden = !sections.length;
  }

  const isCourseKnown = courses.some(({ id }) => id === course);
  players.write(earlier?.id ?? (isCourseKnown ? COURSE + course : ""));
  players.element.addEventListener("change", offerSections);
  offerSections();
  return { controls: { course: players, section }, read };
}

/** @param {Tournament | null} earlier */
async function sources(earlier) {
  const { contests } = await call("GET /v1/contests");
  const { leagues } = await call("GET /v1/leagues", { limit: SOURCES });
  const ids = [...contests, ...leagues].filter(({ seats }) => seats > 0).map(({ id }) => id);
  return new Set(earlier ? [earlier.id, ...ids] : ids);
}
