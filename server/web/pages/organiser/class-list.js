// Importing a class list. Nothing changes until the teacher has seen how it was understood.
import { fill, h, scrollingTable } from "../../lib/dom.js";
import { count, plain } from "../../lib/format.js";
import { attempt, dialog, field, fileButton, problemBox } from "../../lib/forms.js";
import { copyOf, noteList } from "../../parts/column-picker.js";
import { order } from "./session.js";
import { studentColumns, who } from "./student-columns.js";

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
  #fileName = h("span", { class: "hint" }, ".xlsx, .xls, .ods or CSV, as your learning platform exports it");
  #pasted = h("textarea", { rows: 2, spellcheck: "false", oninput: () => this.#paste() });
  #picker = studentColumns(() => this.#refresh(), { seating: true });
  /** @type {boolean | undefined} Until she chooses, it is as in the course's last import. */
  #showsNames;
  #showNames = h("input", { type: "checkbox", onchange: () => this.#chooseNames() });
  #removeMissing = h("input", { type: "checkbox", onchange: () => this.#refresh() });
  #removeChoice = h("label", { class: "choice" }, this.#removeMissing, "Remove those who are not on this list");
  #outcome = h("div", { class: "outcome-of-file" });
  #understood = h(
    "div",
    { class: "outcome-of-file", hidden: true },
    this.#picker.element,
    h("label", { class: "choice" }, this.#showNames, "Put real names on the board, where there is no display name"),
    this.#outcome,
    this.#removeChoice,
  );
  #send = h("button", { class: "primary", disabled: true }, "Seat them");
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
    const chooser = fileButton("Choose a file", this.#problem, (file) => this.#choose(file));
    const cancel = h("button", { onclick: () => element.close() }, "Cancel");
    const element = dialog(
      "Import a class list",
      h("div", { class: "buttons" }, chooser, this.#fileName),
      field("Or paste rows from a spreadsheet, or one name a line", this.#pasted),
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
    if (params.remove_missing && missing.length) notes.push(`Removed: ${missing.map(who).join("; ")}.`);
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
    const summary = [
      `${count(newcomers.length, "new student")}${table.teams ? `, in ${count(new_seats, "new seat")}` : ""}.`,
      staying > 0 && `Keeping their seats and tokens: ${staying}.`,
      missing.length > 0 && `Not on this list: ${missing.length}.`,
    ];
    const hasSections = students.some((student) => student.section);
    const headings = ["Real name", "Student number", ...(hasSections ? ["Section"] : []), "On the board", "Change"];
    const rows = [
      ...newcomers.map((student) => changeRow(student, hasSections, "New")),
      ...missing.map((student) => changeRow(student, hasSections, leaving ? "To be removed" : "Not on this list")),
    ];
    fill(
      this.#outcome,
      noteList(notes),
      h("p", { role: "status" }, h("strong", {}, summary.filter(Boolean).join(" "))),
      rows.length > 0 && scrollingTable(headings, h("tbody", {}, ...rows)),
    );
    // A list without newcomers may still correct names, teams and sections.
    const action = newcomers.length ? `Seat ${count(newcomers.length, "student")}` : "Update the students";
    fill(this.#send, action, leaving > 0 && ` and remove ${leaving}`);
    this.#preview = preview;
    this.#send.disabled = false;
  }

  /**
   * @param {Refusal} problem
   * @param {number} headerRow
   */
  #showProblem({ message, field }, headerRow) {
    const label = headerRow ? `Row ${headerRow} is the header` : "There is no header";
    const confirm = h("button", { class: "small", onclick: () => this.#picker.confirmHeader() }, label);
    fill(this.#outcome, h("p", { class: "problem", role: "alert" }, message, field === "header_row" && confirm));
    fill(this.#send, "Seat them");
  }
}

/**
 * @param {Identity & { name?: string | null, section?: string | null }} student
 * @param {boolean} hasSections
 * @param {string} change
 */
function changeRow({ real_name, student_id, section, name }, hasSections, change) {
  const cells = [real_name, student_id, ...(hasSections ? [section] : []), name ?? "(made up)", change];
  return h("tr", {}, ...cells.map((text) => h("td", {}, plain(text ?? ""))));
}
