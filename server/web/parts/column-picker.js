// The first rows of a teacher's file as the server read them, with a menu for each thing that she can correct.
import { fill, h } from "../lib/dom.js";
import { plain } from "../lib/format.js";
import { field } from "../lib/forms.js";
import { t } from "../lib/locale.js";

/** @import { TableRead } from "#api" */

/** @typedef {Pick<TableRead, "sheets" | "sheet" | "top" | "header_row" | "width">} Rows */

/**
 * @template Table
 * @typedef {object} ColumnMenu
 * @property {string} key The pick's name in the query. Two menus may make one pick together.
 * @property {string} label
 * @property {string} [none] What it means that no column is picked.
 * @property {(table: Table) => number | null | undefined} column The one that the server read.
 */

const NONE = "none";

/** @template {Rows} Table */
export class ColumnPicker {
  /** @type {Record<string, string>} Only what she has changed, so that the server goes on finding the rest. */
  picks = {};
  #sheet = this.#menu(t("a workbook's|Sheet"), "sheet");
  #header = this.#menu(t("a table's|Header"), "header_row");
  #rows = h("div", { class: "scroller file-rows", tabindex: 0 });
  #columns;
  #joiner;
  #onChange;

  /**
   * @param {() => unknown} onChange
   * @param {ColumnMenu<Table>[]} menus
   * @param {string} joiner It stands between the columns of two menus that have the same key.
   */
  constructor(onChange, menus, joiner) {
    this.#onChange = onChange;
    this.#joiner = joiner;
    this.#columns = menus.map((menu) => ({ ...menu, ...this.#menu(menu.label, menu.key) }));
    const elements = [this.#sheet, this.#header, ...this.#columns].map(({ element }) => element);
    this.fields = h("div", { class: "fields" }, ...elements);
    this.element = h("div", { class: "column-picker" }, this.#rows, this.fields);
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
    const parts = this.#columns.filter((menu) => menu.key === key).map(({ select }) => select.value);
    const joined = [...new Set(parts)].filter((part) => part !== NONE).join(this.#joiner);
    this.picks[key] = parts.length > 1 ? joined || NONE : value;
    this.#onChange();
  }

  /** @param {Table} table */
  show(table) {
    const { sheets, sheet, top, header_row, width } = table;
    const numbers = Array.from({ length: width }, (_, index) => index + 1);
    const headings = top.find(({ row }) => row === header_row)?.cells ?? [];
    const choices = numbers.map((number) => [number, `${number}  ${(headings[number - 1] ?? "").slice(0, 40)}`]);
    const sheetChoices = sheets.map((name) => [name, name]);
    const rowChoices = top.map(({ row }) => [row, t("Row {row}", { row })]);
    offer(this.#sheet, sheetChoices, sheet);
    this.#sheet.element.hidden = sheets.length < 2;
    offer(this.#header, [[0, t("None")], ...rowChoices], header_row);
    for (const menu of this.#columns) offer(menu, [[NONE, menu.none ?? t("None")], ...choices], menu.column(table));
    const used = this.#columns.map((menu) => menu.column(table));
    fill(this.#rows, firstRows(table, numbers, used));
  }

  /** Takes the row that the menu shows as the header, where the server was unsure of it. */
  confirmHeader() {
    this.#pick("header_row", this.#header.select.value);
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
 * @param {Rows} table
 * @param {number[]} numbers Of its columns.
 * @param {(number | null | undefined)[]} used
 */
function firstRows({ top, header_row }, numbers, used) {
  const head = h(
    "tr",
    {},
    h("th", {}, t("a heading|Row")),
    ...numbers.map((number) => h("th", { scope: "col" }, number)),
  );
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

/**
 * A browser reads a chosen file anew for each request, and fails once it has been saved again. Its size is checked
 * here too, since a browser does not show an answer that comes before it has sent everything.
 * @param {File} file
 * @param {number} [mostMib]
 */
export async function copyOf(file, mostMib = 4) {
  if (file.size > mostMib << 20)
    throw new Error(t("The file is larger than {size} MiB. Is it the right one?", { size: mostMib }));
  return new File([await file.arrayBuffer()], file.name);
}
