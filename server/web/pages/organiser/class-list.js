// Importing a class list. Nothing changes until the teacher has seen how it was understood.
import { fill, h, scrollingTable } from "../../lib/dom.js";
import { plain } from "../../lib/format.js";
import { attempt, dialog, field, fileButton, problemBox } from "../../lib/forms.js";
import { sentences, t } from "../../lib/locale.js";
import { copyOf, noteList } from "../../parts/column-picker.js";
import { order } from "./session.js";
import { studentColumns, whoAll } from "./student-columns.js";

/** @import { Identity, Import, Refusal } from "#api" */
/** @import { Handouts } from "./handouts.js" */
/** @import { Owner } from "./session.js" */

/** @typedef {Required<Import>} Preview The server leaves nothing out. */

const TYPING_PAUSE_MS = 400;

/**
 * @param {Owner} owner
 * @param {Handouts} handouts
 * @param {() => unknown} onImported
 */
export function openClassList(owner, handouts, onImported) {
  new ClassListDialog(owner, handouts, onImported);
}

class ClassListDialog {
  /** @type {Blob | null} */
  #list = null;
  /** @type {Preview | null} Null while it is not that of the list and the choices on the screen. */
  #preview = null;
  /** Counts the changes, so that only the answer to the latest one is shown. */
  #version = 0;
  #problem = problemBox();
  #fileName = h("span", { class: "hint" }, t(".xlsx, .xls, .ods or CSV, as your learning platform exports it"));
  #pasted = h("textarea", { rows: 2, spellcheck: "false", oninput: () => this.#paste() });
  #picker = studentColumns(() => this.#refresh(), { seating: true });
  /** @type {boolean | undefined} Until she chooses, it is as in the course's last import. */
  #showsNames;
  #showNames = h("input", { type: "checkbox", onchange: () => this.#chooseNames() });
  #removeMissing = h("input", { type: "checkbox", onchange: () => this.#refresh() });
  #removeChoice = h("label", { class: "choice" }, this.#removeMissing, t("Remove those who are not on this list"));
  #outcome = h("div", { class: "outcome-of-file" });
  #understood = h(
    "div",
    { class: "outcome-of-file", hidden: true },
    this.#picker.element,
    h("label", { class: "choice" }, this.#showNames, t("Put real names on the board, where there is no display name")),
    this.#outcome,
    this.#removeChoice,
  );
  #send = h("button", { class: "primary", disabled: true }, t("Seat them"));
  #owner;

  /**
   * @param {Owner} owner
   * @param {Handouts} handouts
   * @param {() => unknown} onImported
   */
  constructor(owner, handouts, onImported) {
    this.#owner = owner;
    const send = async () => {
      if (!this.#preview) return;
      const newcomers = this.#preview.students.filter((student) => student.new);
      await handouts.addStudents(newcomers, () => this.#import());
      element.close();
      onImported();
    };
    this.#send.addEventListener("click", attempt(this.#problem, send));
    const chooser = fileButton(t("Choose a file"), this.#problem, (file) => this.#choose(file));
    const cancel = h("button", { onclick: () => element.close() }, t("Cancel"));
    const element = dialog(
      t("Import a class list"),
      h("div", { class: "buttons" }, chooser, this.#fileName),
      field(t("Or paste rows from a spreadsheet, or one name a line"), this.#pasted),
      this.#understood,
      this.#problem,
      h("div", { class: "buttons last-buttons" }, this.#send, cancel),
    );
    element.classList.add("wide", "file-dialog");
  }

  /** @param {File} file */
  async #choose(file) {
    this.#pasted.value = "";
    fill(this.#fileName, plain(file.name));
    // The earlier list goes first, since this one may be refused.
    this.#begin(null);
    this.#begin(await copyOf(file));
    await this.#fetchPreview();
  }

  #paste() {
    fill(this.#fileName);
    this.#begin(this.#pasted.value.trim() ? new Blob([this.#pasted.value]) : null);
    const version = this.#version;
    setTimeout(() => version === this.#version && this.#refresh(), TYPING_PAUSE_MS);
  }

  /** @param {Blob | null} list */
  #begin(list) {
    this.#list = list;
    this.#picker.picks = {};
    this.#removeMissing.checked = false;
    this.#understood.hidden = true;
    this.#dropPreview();
  }

  #dropPreview() {
    this.#version += 1;
    this.#preview = null;
    this.#send.disabled = true;
  }

  #chooseNames() {
    this.#showsNames = this.#showNames.checked;
    this.#refresh();
  }

  #params() {
    const choices = { show_names: this.#showsNames, remove_missing: this.#removeMissing.checked };
    return { id: this.#owner.id, ...this.#picker.picks, ...choices };
  }

  async #import() {
    const params = this.#params();
    const answer = await order(`POST /v1/${this.#owner.kind}s/{id}/roster`, params, this.#list ?? undefined);
    const { players, notes, missing } = /** @type {Preview} */ (answer);
    if (params.remove_missing && missing.length) notes.push(t("Removed: {students}.", { students: whoAll(missing) }));
    return { handouts: players, notes };
  }

  #refresh() {
    return attempt(this.#problem, () => this.#fetchPreview())();
  }

  async #fetchPreview() {
    if (!this.#list) return;
    this.#dropPreview();
    const version = this.#version;
    const preview = await order(`POST /v1/${this.#owner.kind}s/{id}/roster/preview`, this.#params(), this.#list);
    if (version === this.#version) this.#show(/** @type {Preview} */ (preview));
  }

  /** @param {Preview} preview */
  #show(preview) {
    const { table, students, new_seats, missing, notes, problem } = preview;
    this.#picker.show(table);
    this.#showNames.checked = this.#showsNames ?? table.show_names;
    this.#understood.hidden = false;
    this.#removeChoice.hidden = !missing.length;
    if (problem) return this.#showProblem(problem, table.header_row);

    const newcomers = students.filter((student) => student.new);
    const staying = students.length - newcomers.length;
    const leaving = this.#removeMissing.checked ? missing.length : 0;
    const arriving = t(["{count} new student", "{count} new students"], { count: newcomers.length });
    const summary = sentences(
      table.teams
        ? t(["{students}, in {count} new seat.", "{students}, in {count} new seats."], {
            students: arriving,
            count: new_seats,
          })
        : t(["{count} new student.", "{count} new students."], { count: newcomers.length }),
      staying > 0 && t("Keeping their seats and tokens: {staying}.", { staying }),
      missing.length > 0 && t("Not on this list: {missing}.", { missing: missing.length }),
    );
    const hasSections = students.some((student) => student.section);
    const headings = [
      t("Real name"),
      t("Student number"),
      ...(hasSections ? [t("Section")] : []),
      t("On the board"),
      t("a column|Change"),
    ];
    const rows = [
      ...newcomers.map((student) => changeRow(student, hasSections, t("a student|New"))),
      ...missing.map((student) =>
        changeRow(student, hasSections, leaving ? t("To be removed") : t("Not on this list")),
      ),
    ];
    fill(
      this.#outcome,
      noteList(notes),
      h("p", { role: "status" }, h("strong", {}, summary)),
      rows.length > 0 && scrollingTable(headings, h("tbody", {}, ...rows)),
    );
    fill(this.#send, sendLabel(newcomers.length, leaving));
    this.#preview = preview;
    this.#send.disabled = false;
  }

  /**
   * @param {Refusal} problem
   * @param {number} headerRow
   */
  #showProblem({ message, field }, headerRow) {
    const label = headerRow ? t("Row {row} is the header", { row: String(headerRow) }) : t("There is no header");
    const confirm = h("button", { class: "small", onclick: () => this.#picker.confirmHeader() }, label);
    fill(this.#outcome, h("p", { class: "problem", role: "alert" }, message, field === "header_row" && confirm));
    fill(this.#send, t("Seat them"));
  }
}

/**
 * A list without newcomers may still correct names, teams and sections.
 * @param {number} count The newcomers.
 * @param {number} leaving
 */
function sendLabel(count, leaving) {
  if (!count) return leaving ? t("Update the students and remove {leaving}", { leaving }) : t("Update the students");
  if (!leaving) return t(["Seat {count} student", "Seat {count} students"], { count });
  return t(["Seat {count} student and remove {leaving}", "Seat {count} students and remove {leaving}"], {
    count,
    leaving,
  });
}

/**
 * @param {Identity & { name?: string | null, section?: string | null }} student
 * @param {boolean} hasSections
 * @param {string} change
 */
function changeRow({ real_name, student_id, section, name }, hasSections, change) {
  const cells = [real_name, student_id, ...(hasSections ? [section] : []), name ?? t("(made up)"), change];
  return h("tr", {}, ...cells.map((text) => h("td", {}, plain(text ?? ""))));
}
