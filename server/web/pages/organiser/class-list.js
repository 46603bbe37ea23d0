// Importing a class list. Nobody is seated until the teacher has seen how it was understood.
import { fill, h, table } from "../../lib/dom.js";
import { count, plain } from "../../lib/format.js";
import { attempt, dialog, field, fileButton, problemBox } from "../../lib/forms.js";
import { ColumnPicker, copyOf, noteList, who, withoutFlags } from "./column-picker.js";
import { order } from "./session.js";

/** @import { Import as Preview, ListedStudent } from "#api" */
/** @import { Tournament } from "../../lib/feed.js" */

/** @typedef {(answer: Pick<Preview, "players" | "notes">) => void} OnSeated */

const TYPING_PAUSE_MS = 400;

/**
 * @param {Tournament} tournament
 * @param {OnSeated} onSeated
 */
export function classListButton(tournament, onSeated) {
  return h("button", { onclick: () => new ClassListDialog(tournament, onSeated) }, "Import a class list…");
}

class ClassListDialog {
  /** @type {Blob | null} */
  #list = null;
  /** Counts the changes, so that only the answer to the latest one is shown. */
  #version = 0;
  #problem = problemBox();
  #fileName = h("span", { class: "hint" }, ".xlsx, .xls, .ods or CSV, as your learning platform exports it");
  #pasted = h("textarea", { rows: 2, spellcheck: "false", oninput: () => this.#paste() });
  #picker = new ColumnPicker(() => this.#preview(), { seating: true });
  #showNames = h("input", { type: "checkbox", onchange: () => this.#preview() });
  #removeMissing = h("input", { type: "checkbox", onchange: () => this.#preview() });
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
  #seat = h("button", { class: "primary", disabled: true }, "Seat them");
  #tournament;

  /**
   * @param {Tournament} tournament
   * @param {OnSeated} onSeated
   */
  constructor(tournament, onSeated) {
    this.#tournament = tournament;
    const choose = async (/** @type {File} */ file) => {
      this.#pasted.value = "";
      fill(this.#fileName, plain(file.name));
      this.#begin(null);
      this.#begin(await copyOf(file));
      await this.#ask();
    };
    const seat = async () => {
      const { players, notes, missing } = await order(
        `POST /v1/${tournament.kind}s/{id}/roster`,
        this.#query(),
        this.#list ?? undefined,
      );
      element.close();
      const removed = this.#removeMissing.checked && missing.length ? [`Removed: ${missing.map(who).join("; ")}.`] : [];
      onSeated({ players, notes: [...notes.map(withoutFlags), ...removed] });
    };
    this.#seat.addEventListener("click", attempt(this.#problem, seat));
    const element = dialog(
      "Import a class list",
      h("div", { class: "buttons" }, fileButton("Choose a file", this.#problem, choose), this.#fileName),
      field("Or paste rows from a spreadsheet, or one name a line", this.#pasted),
      this.#understood,
      this.#problem,
      h(
        "div",
        { class: "buttons last-buttons" },
        this.#seat,
        h("button", { onclick: () => element.close() }, "Cancel"),
      ),
    );
    element.classList.add("wide", "file-dialog");
  }

  /** @param {Blob | null} list */
  #begin(list) {
    this.#list = list;
    this.#picker.picks = {};
    this.#removeMissing.checked = false;
    this.#understood.hidden = this.#seat.disabled = true;
    return ++this.#version;
  }

  #paste() {
    fill(this.#fileName);
    const version = this.#begin(this.#pasted.value.trim() ? new Blob([this.#pasted.value]) : null);
    setTimeout(() => version === this.#version && this.#preview(), TYPING_PAUSE_MS);
  }

  #query() {
    const choices = { show_names: this.#showNames.checked, remove_missing: this.#removeMissing.checked };
    return { id: this.#tournament.id, ...this.#picker.picks, ...choices };
  }

  #preview() {
    return attempt(this.#problem, () => this.#ask())();
  }

  async #ask() {
    if (!this.#list) return;
    const version = ++this.#version;
    this.#seat.disabled = true;
    const preview = await order(`POST /v1/${this.#tournament.kind}s/{id}/roster/preview`, this.#query(), this.#list);
    if (version === this.#version) this.#show(preview);
  }

  /** @param {Preview} preview */
  #show({ table: read, students, new_seats, missing, notes, problem }) {
    this.#picker.show(read);
    this.#understood.hidden = false;
    this.#removeChoice.hidden = !missing.length;
    if (problem) {
      const label = read.header_row ? `Row ${read.header_row} is the header` : "There is no header";
      const confirm = h("button", { class: "small", onclick: () => this.#picker.confirmHeader() }, label);
      const isAboutHeader = problem.includes("--header-row");
      fill(this.#outcome, h("p", { class: "problem", role: "alert" }, withoutFlags(problem), isAboutHeader && confirm));
      return fill(this.#seat, "Seat them");
    }
    const newcomers = students.filter((student) => student.new);
    const kept = students.length - newcomers.length;
    const rows = [
      ...newcomers.map((student) => [student, "New"]),
      ...missing.map((student) => [student, this.#removeMissing.checked ? "To be removed" : "Not on this list"]),
    ].map((pair) => {
      const [{ real_name, student_id, name }, change] = /** @type {[ListedStudent, string]} */ (pair);
      const cells = [real_name, student_id, name ?? "(made up)", change];
      return h("tr", {}, ...cells.map((text) => h("td", {}, plain(text ?? ""))));
    });
    const headings = ["Real name", "Student number", "On the board", "Change"];
    const summary = [
      `${count(newcomers.length, "new student")}${read.teams ? `, in ${count(new_seats, "new seat")}` : ""}.`,
      kept > 0 && `Keeping their seats and tokens: ${kept}.`,
      missing.length > 0 && `Not on this list: ${missing.length}.`,
    ];
    fill(
      this.#outcome,
      noteList(notes),
      h("p", { role: "status" }, h("strong", {}, summary.filter(Boolean).join(" "))),
      rows.length > 0 && h("div", { class: "scroller", tabindex: 0 }, table(headings, h("tbody", {}, ...rows))),
    );
    const leaving = this.#removeMissing.checked ? missing.length : 0;
    fill(this.#seat, `Seat ${count(newcomers.length, "student")}`, leaving > 0 && ` and remove ${leaving}`);
    this.#seat.disabled = !newcomers.length && !leaving;
  }
}
