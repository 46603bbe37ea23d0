// The first rows of a teacher's file as the server read them, with a menu for each thing that she can correct.
import { fill, h } from "../../lib/dom.js";
import { plain } from "../../lib/format.js";
import { field } from "../../lib/forms.js";

/** @import { Identity, TableRead } from "#api" */

const NONE = "none";

export class ColumnPicker {
  /** @type {Record<string, string>} Only what she has changed, so that the server goes on finding the rest. */
  picks = {};
  #menus = {
    sheet: this.#menu("Sheet", "sheet"),
    header: this.#menu("Header", "header_row"),
    name: this.#menu("Real name", "real_name"),
    family: this.#menu("Family name, if apart", "real_name"),
    number: this.#menu("Student number", "student_id"),
    display: this.#menu("Display name (public)", "display_name"),
    team: this.#menu("Team (public)", "team"),
    section: this.#menu("Section", "section"),
  };
  #rows = h("div", { class: "scroller file-rows", tabindex: 0 });
  #onChange;

  /**
   * @param {() => unknown} onChange
   * @param {{ seating: boolean }} options Display names, teams and sections matter only for `seating`.
   */
  constructor(onChange, { seating }) {
    this.#onChange = onChange;
    const { sheet, header, name, family, number, display, team, section } = this.#menus;
    const menus = [sheet, header, name, family, number, ...(seating ? [section, team, display] : [])];
    const fields = h("div", { class: "fields" }, ...menus.map(({ element }) => element));
    this.element = h("div", { class: "column-picker" }, this.#rows, fields);
  }

  /**
   * @param {string} label
   * @param {string} key
   */
  #menu(label, key) {
    const select = h("select");
    select.addEventListener("change", () => this.#pick(key, select.value));
    return { select, element: field(label, select) };
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  #pick(key, value) {
    if (key === "sheet") this.picks = {};
    if (key === "real_name") {
      const parts = [this.#menus.name, this.#menus.family].map(({ select }) => select.value);
      value = [...new Set(parts)].filter((part) => part !== NONE).join() || NONE;
    }
    this.picks[key] = value;
    this.#onChange();
  }

  /** @param {TableRead} table */
  show(table) {
    const { sheets, sheet, top, header_row, width, columns, teams } = table;
    const numbers = Array.from({ length: width }, (_, index) => index + 1);
    const headings = top.find(({ row }) => row === header_row)?.cells ?? [];
    const choices = numbers.map((number) => [number, `${number}  ${(headings[number - 1] ?? "").slice(0, 40)}`]);
    const sheetChoices = sheets.map((name) => [name, name]);
    const menus = this.#menus;
    offer(menus.sheet, sheetChoices, sheet);
    menus.sheet.element.hidden = sheets.length < 2;
    offer(menus.header, [[0, "None"], ...top.map(({ row }) => [row, `Row ${row}`])], header_row);
    offer(menus.name, [[NONE, "None"], ...choices], columns.real_name[0]);
    offer(menus.family, [[NONE, "None"], ...choices], columns.real_name[1]);
    offer(menus.number, [[NONE, "None"], ...choices], columns.student_id);
    offer(menus.section, [[NONE, "None"], ...choices], columns.section);
    offer(menus.team, [[NONE, "A seat each"], ...choices], teams ? columns.team : null);
    offer(menus.display, [[NONE, "Made up"], ...choices], columns.display_name);
    fill(this.#rows, firstRows(table, numbers));
  }

  /** Takes the row that the menu shows as the header, where the server was unsure of it. */
  confirmHeader() {
    this.#pick("header_row", this.#menus.header.select.value);
  }
}

/**
 * @param {{ select: HTMLSelectElement }} menu
 * @param {(string | number)[][]} choices Each a value and its text.
 * @param {string | number | null | undefined} chosen
 */
function offer({ select }, choices, chosen) {
  fill(select, ...choices.map(([value, text]) => h("option", { value }, plain(String(text)))));
  select.value = String(chosen ?? NONE);
}

/**
 * @param {TableRead} table
 * @param {number[]} numbers Of its columns.
 */
function firstRows({ top, header_row, columns, teams }, numbers) {
  const { real_name, student_id, display_name, section, team } = columns;
  const used = [...real_name, student_id, display_name, section, teams && team];
  const head = h("tr", {}, h("th", {}, "Row"), ...numbers.map((number) => h("th", { scope: "col" }, number)));
  const body = h("tbody");
  for (const { row, cells } of top) {
    const texts = numbers.map((number) =>
      h("td", { class: used.includes(number) && "used" }, plain(cells[number - 1] ?? "")),
    );
    body.append(h("tr", { class: row === header_row && "header" }, h("th", { scope: "row" }, row), ...texts));
  }
  return h("table", {}, h("thead", {}, head), body);
}

/** @param {string[]} notes */
export function noteList(notes) {
  return notes.length > 0 && h("ul", { class: "file-notes" }, ...notes.map((it) => h("li", {}, plain(it))));
}

/** @param {Identity & { name?: string | null }} student */
export function who({ real_name, student_id, name }) {
  return plain([real_name, student_id].filter(Boolean).join(", ") || (name ?? ""));
}

/**
 * A browser reads a chosen file anew for each request, and fails once it has been saved again.
 * @param {File} file
 */
export async function copyOf(file) {
  if (file.size > 4 << 20) throw new Error("The file is larger than 4 MiB. Is it the right one?");
  return new File([await file.arrayBuffer()], file.name);
}
