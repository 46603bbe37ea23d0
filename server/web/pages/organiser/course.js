// A course on the organiser's page: what it plays, its students and its teams.
import { hasCode, poll } from "../../lib/api.js";
import { h, panel, refill, scrollingTable } from "../../lib/dom.js";
import { failure } from "../../lib/explain.js";
import { plain, whole } from "../../lib/format.js";
import { attempt, form, problemBox, rowButton } from "../../lib/forms.js";
import { locale, t } from "../../lib/locale.js";
import { NoticeBand } from "../../parts/notice.js";
import { fields, idControl } from "./controls.js";
import { absence, deleteButton } from "./deletion.js";
import { Log } from "./log.js";
import { askForNewToken, askToEdit, askToRemove, askToRename, describe } from "./roster-dialogs.js";
import { Roster } from "./roster.js";
import { REFRESH_MS, goTo, order, pageLink } from "./session.js";

/** @import { CourseInfo, StudentChange, StudentRow, Students, TeamChange, TeamRow } from "#api" */
/** @import { Tournament } from "../../lib/feed.js" */
/** @import { RosterLine } from "./roster.js" */
/** @import { Owner } from "./session.js" */

const names = new Intl.Collator(locale.tag, { numeric: true });

export function newCourse() {
  const controls = { id: idControl("autumn-term") };
  async function create() {
    const { id } = await order("POST /v1/courses", {}, { id: controls.id.read() });
    goTo(`course=${id}`);
  }
  const purpose = t(
    "A course is your students for a term. You import them once, and each gets one link for all its leagues and contests.",
  );
  return panel(
    "create",
    [t("New course")],
    h("p", {}, purpose),
    form(t("Create the course"), create, fields(controls)),
  );
}

export class CoursePanel {
  element = h("div", { class: "stack" });
  #notices = new NoticeBand();
  #tournaments = h("dl", { class: "tournaments" });
  #problem = problemBox();
  #teamRows = h("tbody");
  #teams = panel("teams", [t("Teams")], scrollingTable([t("Name"), `#${t("Members")}`, t("Actions")], this.#teamRows));
  /** @type {Students} */
  #people = { students: [], teams: [] };
  /** Counts the refreshes, so that a slow one cannot undo a later one. */
  #asked = 0;
  /** @type {Owner} */
  #owner;
  #roster;
  #log;
  #onOrder;

  /**
   * @param {string} id
   * @param {AbortSignal} left Tells that the page has turned to something else.
   * @param {() => unknown} onOrder
   */
  constructor(id, left, onOrder) {
    this.#owner = { kind: "course", id };
    this.#onOrder = () => Promise.all([onOrder(), this.#refresh()]);
    this.#roster = new Roster(this.#owner, [t("Section"), t("Team")], this.#onOrder);
    this.#roster.course = id;
    this.#roster.notes.after(this.#problem);
    this.#log = new Log(this.#owner);
    poll(REFRESH_MS, () => this.#refresh(), left);
  }

  async #refresh() {
    const { id } = this.#owner;
    const turn = ++this.#asked;
    try {
      const course = await order("GET /v1/courses/{id}", { id });
      const people = await order("GET /v1/courses/{id}/students", { id });
      await this.#log.refresh();
      if (turn !== this.#asked) return;
      this.#people = people;
      this.#render(course);
      await this.#roster.handouts.refresh(String(this.#log.length), id);
    } catch (error) {
      if (turn !== this.#asked) return;
      const isShown = this.element.contains(this.#roster.element);
      if (isShown && !hasCode(error, "not_found")) this.#notices.show({ warning: failure(error) });
      else refill(this.element, String(error), () => absence(this.#owner, error));
    }
  }

  /** @param {CourseInfo} course */
  #render({ students, sections, leagues, contests }) {
    const { teams } = this.#people;
    refill(this.element, "course", () => this.#layout());
    this.#notices.show({});
    refill(this.#tournaments, [leagues, contests], () => [
      ...tournamentLinks("league", t("Leagues"), leagues),
      ...tournamentLinks("contest", t("Contests"), contests),
    ]);

    this.#roster.suggestions = { sections, teams: teams.filter((team) => !team.removed).map((team) => team.name) };
    const rows = [...this.#people.students].sort((a, b) => this.#compare(a, b));
    this.#roster.update({
      title:
        sections.length > 1
          ? t(["{count} student in {sections} sections", "{count} students in {sections} sections"], {
              count: students,
              sections: sections.length,
            })
          : t(["{count} student", "{count} students"], { count: students }),
      lines: rows.map((row) => this.#line(row)),
      people: students,
      takesNewcomers: true,
    });

    const withMembers = teams.filter((team) => this.#membersOf(team).length > 0);
    withMembers.sort((a, b) => names.compare(a.name, b.name));
    this.#teams.hidden = !withMembers.length;
    refill(this.#teamRows, this.#people, () => withMembers.map((team) => this.#teamRow(team)));
  }

  #layout() {
    const { id } = this.#owner;
    const buttons = h(
      "div",
      { class: "buttons" },
      h("button", { onclick: () => goTo(`new=league&course=${id}`) }, t("A league for this course…")),
      h("button", { onclick: () => goTo(`new=contest&course=${id}`) }, t("A contest for this course…")),
      deleteButton(this.#owner),
    );
    return [
      this.#notices.element,
      panel("controls", [id, h("span", { class: "badge" }, t("course"))], this.#tournaments, buttons),
      this.#roster.element,
      this.#teams,
      this.#log.element,
    ];
  }

  /**
   * By section, team and display name, with the removed last. An order by real name would tell the room who is who.
   * @param {StudentRow} one
   * @param {StudentRow} other
   */
  #compare(one, other) {
    return (
      Number(one.removed) - Number(other.removed) ||
      names.compare(one.section ?? "", other.section ?? "") ||
      names.compare(this.#teamOf(one)?.name ?? "", this.#teamOf(other)?.name ?? "") ||
      names.compare(one.name, other.name)
    );
  }

  /** @param {StudentRow} row */
  #teamOf({ team }) {
    return typeof team === "number" ? this.#people.teams[team] : undefined;
  }

  /** @param {TeamRow} team */
  #membersOf({ team }) {
    return this.#people.students.filter((row) => row.team === team);
  }

  /**
   * @param {StudentRow} row
   * @returns {RosterLine}
   */
  #line(row) {
    const { student, name, section, removed } = row;
    const team = this.#teamOf(row);
    const change = (/** @type {Partial<StudentChange>} */ changes) => this.#changeStudent(student, changes);
    return {
      key: student,
      // A removed name may be unfit for the wall, so it is as private as a real one.
      name: removed ? t("(removed)") : name,
      privateName: removed ? name : undefined,
      identity: describe(row),
      cells: [section ?? "", team ? teamName(team) : ""],
      isRemoved: removed,
      actions: {
        [t("Edit")]: !removed && (() => askToEdit(details(row, team), this.#roster.suggestions, change)),
        [t("New token")]: !removed && (() => askForNewToken(name, [row], () => this.#replaceToken(student))),
        [t("Remove")]:
          !removed &&
          (() => askToRemove({ name, course: this.#owner.id, team: team?.name }, () => change({ removed: true }))),
        [t("Restore")]: removed && attempt(this.#problem, () => change({ removed: false })),
      },
    };
  }

  /** @param {TeamRow} row */
  #teamRow(row) {
    const { id } = this.#owner;
    const { team, removed } = row;
    const name = teamName(row);
    const members = this.#membersOf(row).filter((member) => removed || !member.removed).length;
    const restore = attempt(this.#problem, () => this.#changeTeam(team, { removed: false }));
    const rename = () => askToRename(name, id, (newName) => this.#changeTeam(team, { name: newName }));
    const remove = () => askToRemove({ name, course: id, members }, () => this.#changeTeam(team, { removed: true }));
    const buttons = removed
      ? [rowButton(t("Restore"), name, restore)]
      : [rowButton(t("Rename"), name, rename), rowButton(t("Remove"), name, remove)];
    return h(
      "tr",
      { class: removed && "removed" },
      h("th", { scope: "row" }, h("bdi", {}, plain(name))),
      h("td", { class: "number" }, whole(members)),
      h("td", { class: "actions" }, ...buttons),
    );
  }

  /**
   * @param {number} student
   * @param {Partial<StudentChange>} changes
   */
  async #changeStudent(student, changes) {
    await order("PATCH /v1/courses/{id}/students/{student}", { id: this.#owner.id, student }, changes);
    await this.#onOrder();
  }

  /**
   * @param {number} team
   * @param {Partial<TeamChange>} changes
   */
  async #changeTeam(team, changes) {
    await order("PATCH /v1/courses/{id}/teams/{team}", { id: this.#owner.id, team }, changes);
    await this.#onOrder();
  }

  /** @param {number} student */
  async #replaceToken(student) {
    const handout = await order("POST /v1/courses/{id}/students/{student}/token", { id: this.#owner.id, student });
    this.#roster.handouts.handOut([handout]);
    this.#onOrder();
  }
}

/** @param {TeamRow} team */
function teamName({ team, name, removed }) {
  return removed ? t("(removed team {team})", { team: team + 1 }) : name;
}

/**
 * @param {StudentRow} row
 * @param {TeamRow | undefined} team
 */
function details({ name, real_name, student_id, section }, team) {
  return {
    name,
    real_name: real_name ?? "",
    student_id: student_id ?? "",
    section: section ?? "",
    team: team?.name ?? "",
  };
}

/**
 * @param {Tournament["kind"]} kind
 * @param {string} title
 * @param {string[]} ids
 */
function tournamentLinks(kind, title, ids) {
  const links = ids.map((id) => pageLink({ kind, id }, id));
  return [h("dt", {}, title), h("dd", {}, ...links, !ids.length && t("None yet"))];
}
