// Answers that were collected elsewhere. The teacher sees how her table was read, and then its debrief or its replay.
import { call, fetchFile, messageOf } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { plain } from "../lib/format.js";
import { attempt, dialog, field, input, problemBox, save } from "../lib/forms.js";
import { t } from "../lib/locale.js";
import { setHeading, setLinks } from "../lib/shell.js";
import { ColumnPicker, noteList } from "./column-picker.js";
import { present } from "./screens.js";

/** @import { AnswersRead, TableDebrief } from "#api" */
/** @import { ColumnMenu } from "./column-picker.js" */
/** @import { Screen } from "./screens.js" */

const ROUTE = "POST /v1/debriefs";

/** @type {ColumnMenu<AnswersRead>[]} */
const MENUS = [
  { key: "column", label: t("a column|Answers"), column: (table) => table.answer_columns[0] },
  {
    key: "column",
    label: t("Later rounds, up to"),
    column: ({ answer_columns }) => (answer_columns.length > 1 ? answer_columns.at(-1) : null),
  },
  { key: "round_column", label: t("a column|Round"), column: (table) => table.round_column },
  { key: "name_column", label: t("Names (public)"), column: (table) => table.name_column },
];

export class AnswerTableDialog {
  #problem = problemBox();
  /** @type {ColumnPicker<AnswersRead>} */
  #picker = new ColumnPicker(() => this.#refresh(), MENUS, "..");
  #factor = input({ required: false, placeholder: "0.618", onchange: () => this.#refresh() });
  #outcome = h("div", { class: "outcome-of-file" });
  #debrief = h("button", { class: "primary" }, t("Show the debrief"));
  #replay = h("button", { hidden: true }, t("Watch the replay"));
  /** Counts the requests, so that only the answer to the latest one is shown. */
  #version = 0;
  #file;
  #token;
  #element;

  /**
   * @param {File} file
   * @param {string | null} token
   * @param {(record: File) => unknown} replay
   */
  constructor(file, token, replay) {
    this.#file = file;
    this.#token = token;
    const watch = async () => {
      await replay(new File([await this.#fetch("jsonl")], file.name));
      this.#element.close();
    };
    this.#replay.addEventListener("click", attempt(this.#problem, watch));
    const show = () => this.#showDebrief();
    this.#debrief.addEventListener("click", attempt(this.#problem, show));
    this.#picker.fields.append(field(t("Factor, such as 2/3"), this.#factor));
    const cancel = h("button", { onclick: () => this.#element.close() }, t("Cancel"));
    this.#element = dialog(
      t("Answers in {file}", { file: plain(file.name) }),
      this.#picker.element,
      this.#outcome,
      this.#problem,
      h("div", { class: "buttons last-buttons" }, this.#debrief, this.#replay, cancel),
    );
    this.#element.classList.add("wide", "file-dialog");
    this.#picker.element.hidden = true;
    this.#refresh();
  }

  #params() {
    return { ...this.#picker.picks, factor: this.#factor.value.trim() || undefined };
  }

  /** @param {"html" | "players.csv" | "rounds.csv" | "jsonl"} format */
  #fetch(format) {
    return fetchFile(ROUTE, { ...this.#params(), format }, { token: this.#token, body: this.#file });
  }

  #refresh() {
    return attempt(this.#problem, () => this.#read())();
  }

  async #read() {
    const version = ++this.#version;
    const answer = await call(ROUTE, this.#params(), { token: this.#token, body: this.#file });
    if (version === this.#version) this.#showReading(answer);
    return answer;
  }

  /** @param {TableDebrief} answer */
  #showReading({ table, notes, problem, has_record }) {
    this.#picker.show(table);
    this.#picker.element.hidden = false;
    this.#replay.hidden = !has_record;
    fill(this.#outcome, noteList(notes), problem && h("p", { class: "problem", role: "alert" }, problem.message));
  }

  /** It reads the table again, since she may have pressed the button straight from typing a factor. */
  async #showDebrief() {
    const { problem, screens, has_players } = await this.#read();
    if (problem) return;
    this.#element.close();
    setHeading(t("{name}: debrief", { name: plain(this.#file.name) }));
    setLinks(
      [t("Report"), () => this.#save("html")],
      has_players && [t("Players CSV"), () => this.#save("players.csv")],
      [t("Rounds CSV"), () => this.#save("rounds.csv")],
      [t("Open another file"), "/replay"],
    );
    history.replaceState(null, "", location.pathname);
    await present(/** @type {Screen[]} */ (/** @type {unknown} */ (screens)));
  }

  /** @param {"html" | "players.csv" | "rounds.csv"} format */
  async #save(format) {
    try {
      save(`${this.#file.name.replace(/\.\w+$/, "")}-debrief.${format}`, await this.#fetch(format));
    } catch (error) {
      dialog(t("The file could not be made"), h("p", { class: "problem", role: "alert" }, messageOf(error)));
    }
  }
}
