// A list of people, with the orders on all of them. A course fills it with students, and a league or a contest with seats.
import { arrange, h, panel, refill, scrollingTable, setText } from "../../lib/dom.js";
import { plain } from "../../lib/format.js";
import { rowButton } from "../../lib/forms.js";
import { t } from "../../lib/locale.js";
import { PlayerFinder } from "../../parts/find.js";
import { openClassList } from "./class-list.js";
import { Handouts } from "./handouts.js";
import { askForAllNewTokens, askToAdd } from "./roster-dialogs.js";
import { order } from "./session.js";

/** @import { Details, Suggestions } from "./roster-dialogs.js" */
/** @import { Owner } from "./session.js" */

/**
 * @typedef {object} RosterLine
 * @property {number} key Its seat, or its number in the course.
 * @property {string} name
 * @property {string} [privateName] What is shown in place of `name` beside the real names.
 * @property {string} identity Real names and student numbers.
 * @property {string[]} cells One for each of the list's own headings.
 * @property {boolean} isRemoved
 * @property {Record<string, (() => unknown) | false>} actions By their labels.
 */

export class Roster {
  /** For what the list has to say about itself. */
  notes = h("div", { class: "stack roster-notes" });
  /** @type {string | null} The course that its orders change. A league of guests has none yet. */
  course = null;
  /** @type {Suggestions} */
  suggestions = { sections: [], teams: [] };

  #title = h("span");
  #body = h("tbody");
  #finder = new PlayerFinder(() => this.#render());
  /** Off at first, since this page may be on the projector too. */
  #showPrivate = h("input", { type: "checkbox", onchange: () => this.#render() });
  #privateChoice = h("label", { class: "choice" }, this.#showPrivate, t("Show real names and student numbers"));
  #replaceAll = h("button", { class: "small", onclick: () => this.#askToReplaceAll() }, t("New tokens for everyone…"));
  /** @type {Map<number, TableRow>} */
  #rows = new Map();
  /** @type {RosterLine[]} */
  #lines = [];
  #owner;
  #headings;
  #onOrder;
  #adding;
  #table;

  /**
   * @param {Owner} owner
   * @param {string[]} headings Of the columns between the names and the buttons.
   * @param {() => unknown} onOrder Called after each change that is made here.
   */
  constructor(owner, headings, onOrder) {
    this.#owner = owner;
    this.#headings = headings;
    this.#onOrder = onOrder;
    this.handouts = new Handouts(owner);
    const addLabel = owner.kind === "course" ? t("Add a student") : t("Add a player");
    this.#adding = h(
      "div",
      { class: "buttons" },
      h("button", { onclick: () => openClassList(owner, this.handouts, onOrder) }, t("Import a class list…")),
      h("button", { onclick: () => this.#askToAdd(addLabel) }, `${addLabel}…`),
    );
    this.#table = scrollingTable([t("Name"), t("Student"), ...headings, t("Actions")], this.#body);
    this.#table.hidden = true;
    this.element = panel(
      "players",
      [this.#title, this.#adding],
      this.notes,
      this.handouts.element,
      h("div", { class: "buttons tools" }, this.#finder.element, this.#privateChoice, this.#replaceAll),
      this.#table,
      this.#finder.miss,
    );
  }

  /** @param {{ title: string, lines: RosterLine[], people: number, takesNewcomers: boolean }} list */
  update({ title, lines, people, takesNewcomers }) {
    this.#lines = lines;
    setText(this.#title, title);
    this.#adding.hidden = !takesNewcomers;
    this.#replaceAll.hidden = people < 2;
    this.#table.hidden = !lines.length;
    this.#render();
  }

  #render() {
    const showsPrivate = this.#showPrivate.checked;
    this.#privateChoice.hidden = !this.#lines.some((line) => line.identity || line.privateName);
    this.#table.classList.toggle("discreet", !showsPrivate);
    const elements = [];
    for (const line of this.#finder.filter(this.#lines, searchedText)) {
      const row = this.#rows.get(line.key) ?? new TableRow(this.#headings);
      this.#rows.set(line.key, row);
      row.update(line, showsPrivate);
      elements.push(row.element);
    }
    arrange(this.#body, elements);
  }

  /** @param {string} title */
  #askToAdd(title) {
    const { course, suggestions } = this;
    askToAdd({ title, course, suggestions, asksPlace: this.#owner.kind === "course", add: (it) => this.#add(it) });
  }

  /** @param {Partial<Details>} details */
  async #add(details) {
    const { kind, id } = this.#owner;
    const route =
      kind === "course" ? "POST /v1/courses/{id}/students" : /** @type {const} */ (`POST /v1/${kind}s/{id}/players`);
    await this.handouts.addStudents([details], async () => {
      const answer = await order(route, { id }, details);
      // A league answers as it does to a join, without her real name.
      const { real_name, student_id } = details;
      return { handouts: [{ real_name, student_id, ...answer, link: answer.link ?? "" }], notes: [] };
    });
    this.#onOrder();
  }

  #askToReplaceAll() {
    const { kind, id } = this.#owner;
    askForAllNewTokens(async () => {
      const { players } = await order(`POST /v1/${kind}s/{id}/tokens`, { id }, undefined, { long: true });
      this.handouts.handOut(players);
      this.#onOrder();
    });
  }
}

/** @param {RosterLine} line */
function searchedText({ name, identity }) {
  return `${name} ${identity}`;
}

/** It is kept between updates, so that live scores do not take the focus from its buttons. */
class TableRow {
  #name = h("bdi");
  #identity = h("td", { class: "students" });
  #buttons = h("td", { class: "actions" });
  /** @type {RosterLine["actions"]} */
  #actions = {};
  #cells;

  /** @param {string[]} headings */
  constructor(headings) {
    this.#cells = headings.map((heading) => h("td", { class: heading.startsWith("#") && "number" }));
    this.element = h("tr", {}, h("th", { scope: "row" }, this.#name), this.#identity, ...this.#cells, this.#buttons);
  }

  /**
   * @param {RosterLine} line
   * @param {boolean} showsPrivate
   */
  update(line, showsPrivate) {
    const name = (showsPrivate && line.privateName) || line.name;
    this.#actions = line.actions;
    this.element.classList.toggle("removed", line.isRemoved);
    setText(this.#name, plain(name));
    setText(this.#identity, showsPrivate ? line.identity : "");
    line.cells.forEach((text, index) => setText(this.#cells[index], plain(text)));
    const labels = Object.keys(line.actions).filter((label) => line.actions[label]);
    refill(this.#buttons, [name, labels], () => labels.map((label) => rowButton(label, name, () => this.#act(label))));
  }

  /** @param {string} label */
  #act(label) {
    const action = this.#actions[label];
    if (action) action();
  }
}
