// Deleting a course, a league or a contest, which also works on one that is too damaged to show.
import { ApiError } from "../../lib/api.js";
import { h, panel } from "../../lib/dom.js";
import { LOST } from "../../lib/explain.js";
import { plain } from "../../lib/format.js";
import { ask, field, input } from "../../lib/forms.js";
import { list, sentences, t } from "../../lib/locale.js";
import { stateBadge } from "../../lib/shell.js";
import { forgetUnanswered } from "./lost-tokens.js";
import { changeKeptTokens, isSameOwner } from "./new-tokens.js";
import { goTo, order, signedIn } from "./session.js";

/** @import { Owner } from "./session.js" */

/** @param {Owner} owner */
export function deleteButton(owner) {
  return !signedIn.assistant && h("button", { class: "danger", onclick: () => askToDelete(owner) }, t("Delete…"));
}

/** @param {Owner} owner */
async function askToDelete(owner) {
  const { kind, id } = owner;
  const typed = input();
  async function remove() {
    if (typed.value.trim() !== id) throw new Error(t("Type {id} to delete it.", { id }));
    await order(`DELETE /v1/${kind}s/{id}`, { id, confirm: id }, undefined, { long: true });
    await forgetTokens(owner);
    goTo("new");
  }
  const loss = h("p", {}, sentences(await lossOf(owner), t("This cannot be undone.")));
  ask(t("Delete {id}?", { id }), t("Delete for good"), remove, loss, field(t("Type its name to confirm"), typed));
}

/** @param {Owner} owner */
async function lossOf({ kind, id }) {
  if (kind !== "course") {
    const own =
      kind === "league"
        ? t("Its rounds and grades go with it.")
        : t("Its heats, grades and handed-in code go with it.");
    return sentences(
      own,
      t("So do its players, unless they are in a course that you made or that plays something else."),
    );
  }
  const course = await order("GET /v1/courses/{id}", { id }).catch(() => null);
  const students = course
    ? t(["its {count} student", "its {count} students"], { count: course.students })
    : t("its students");
  const played = course ? [...course.contests, ...course.leagues] : [];
  if (!played.length)
    return t(
      "The names, numbers, tokens and code of {students} go with it, and so do all its leagues and contests, with their grades.",
      { students },
    );
  return t(
    "The names, numbers, tokens and code of {students} go with it, and so do all its leagues and contests, with their grades: {played}.",
    { students, played: list(played) },
  );
}

/**
 * The tokens that were made on a deleted league's panel still work if its course is still there.
 * @param {Owner} deleted
 */
async function forgetTokens(deleted) {
  forgetUnanswered(deleted);
  const { courses } = await order("GET /v1/courses");
  const ids = new Set(courses.map(({ id }) => id));
  changeKeptTokens((all) =>
    all.filter(({ course, owner }) => (course ? ids.has(course) : !isSameOwner(owner, deleted))),
  );
}

/**
 * What stands in for a course, a league or a contest that cannot be shown.
 * @param {Owner} owner
 * @param {unknown} error Why not.
 */
export function absence(owner, error) {
  const { kind, id } = owner;
  if (!(error instanceof ApiError) || error.retry) return [h("p", {}, LOST[1])];
  const none = {
    course: t("There is no course {id}.", { id }),
    league: t("There is no league {id}.", { id }),
    contest: t("There is no contest {id}.", { id }),
  };
  if (error.code === "not_found") return [h("p", {}, none[kind])];
  const buttons = h("div", { class: "buttons" }, deleteButton(owner));
  return [panel("controls", [id, stateBadge("damaged")], h("p", { class: "problem" }, plain(error.message)), buttons)];
}
