// The organiser's list of a league's players.
import { leagueRoute } from "../../lib/api.js";
import { arrange, h, panel, refill, setText, table } from "../../lib/dom.js";
import { count, isolated, plain, whole } from "../../lib/format.js";
import { ask, field, fileButton, input, problemBox } from "../../lib/forms.js";
import { order } from "./session.js";
import { showHandouts } from "./handouts.js";

/** @import { Handout } from "./handouts.js" */
/** @import { League, LiveStanding } from "../../lib/types.js" */

/** @typedef {{ seat: number, real_name?: string | null, student_id?: string | null }} Identity */

export class Players {
  #title = h("span");
  #code = h("p");
  #problem = problemBox();
  #body = h("tbody");
  #search = h("input", {
    type: "search",
    placeholder: "Find a player",
    "aria-label": "Find a player",
    oninput: () => this.#render(),
  });
  /** Off at first, since this page may be on the projector too. */
  #showPrivate = h("input", { type: "checkbox", onchange: () => this.#render() });
  #privateChoice = h("label", { class: "choice" }, this.#showPrivate, "Show real names and student numbers");
  #table = h(
    "div",
    { class: "scroller", tabindex: 0 },
    table(["Name", "Student", "Status", "#Score", "#Missed", "Actions"], this.#body),
  );
  #publishNames = h("input", { type: "checkbox" });
  #hint = h(
    "div",
    { class: "stack" },
    h(
      "p",
      { class: "hint" },
      "A class list is a CSV or TSV file with a header row, or one name a line. Each student gets a token, a personal link and, unless a column is headed “display name”, a made-up name for the board.",
    ),
    h("label", { class: "choice" }, this.#publishNames, "Put their real names on the board instead"),
  );

  /** @type {Map<number, { element: HTMLElement, cells: HTMLElement[] }>} */
  #rows = new Map();
  /** @type {Map<number, Identity>} */
  #identities = new Map();
  /** @type {LiveStanding[]} */
  #standings = [];
  /** @type {Handout[]} Kept, so that a stray Escape does not cost a class its tokens. */
  #handouts = [];
  #handOutAgain = h(
    "button",
    { hidden: true, onclick: () => showHandouts(this.#id, this.#handouts) },
    "Show the new tokens again",
  );
  #loaded = "";
  #id;
  #route;
  #onOrder;

  /**
   * @param {string} id
   * @param {() => unknown} onOrder Called after each change that the organiser makes.
   */
  constructor(id, onOrder) {
    this.#id = id;
    this.#route = leagueRoute(id);
    this.#onOrder = onOrder;
    this.adding = h(
      "div",
      { class: "buttons" },
      this.#handOutAgain,
      fileButton("Import a class list", this.#problem, (file) => this.#import(file)),
      h("button", { onclick: () => this.#askAdd() }, "Add a player…"),
    );
    this.element = panel(
      "players",
      [this.#title, this.adding],
      this.#problem,
      this.#code,
      this.#hint,
      h("div", { class: "buttons" }, this.#search, this.#privateChoice),
      this.#table,
    );
  }

  /**
   * @param {League} league
   * @param {LiveStanding[]} standings
   */
  update({ uid, seats, state }, standings) {
    this.#standings = [...standings].sort((a, b) => a.seat - b.seat);
    this.adding.hidden = state === "finished";
    this.#hint.hidden = state === "finished" || standings.some((row) => !row.builtin);
    this.#search.hidden = standings.length <= 12;
    this.#table.hidden = !standings.length;
    setText(this.#title, count(standings.length, "player"));
    if (this.#loaded !== `${uid} ${seats}`) {
      this.#loaded = `${uid} ${seats}`;
      this.#loadRoster().catch(() => (this.#loaded = ""));
    }
    this.#render();
  }

  async #loadRoster() {
    /** @type {{ code?: string | null, players: Identity[] }} */
    const { code, players } = await order("GET", `${this.#route}/roster`);
    this.#identities = new Map(players.map((player) => [player.seat, player]));
    refill(this.#code, code ?? null, () => (code ? ["Join code ", h("strong", { class: "code" }, code)] : []));
    this.#render();
  }

  #render() {
    const query = this.#search.value.trim().toLowerCase();
    const student = (/** @type {number} */ seat) =>
      [this.#identities.get(seat)?.real_name, this.#identities.get(seat)?.student_id]
        .filter(Boolean)
        .map((text) => isolated(text ?? ""))
        .join(" · ");
    this.#privateChoice.hidden = !this.#standings.some(({ seat }) => student(seat));
    this.#table.classList.toggle("discreet", !this.#showPrivate.checked);
    const shown = this.#standings.filter(({ seat, name }) => `${name} ${student(seat)}`.toLowerCase().includes(query));
    const rows = shown.map((standing) => {
      const { seat, name, status, builtin } = standing;
      const row = this.#rows.get(seat) ?? makeRow();
      this.#rows.set(seat, row);
      const [who, ...facts] = row.cells;
      refill(who, name, () => [h("a", { href: `/leagues/${this.#id}/players/${seat}` }, h("bdi", {}, plain(name)))]);
      const texts = [
        this.#showPrivate.checked ? student(seat) : "",
        builtin && status !== "removed" ? "built-in" : (status ?? ""),
        whole(standing.score),
        whole(standing.missed),
      ];
      texts.forEach((text, index) => setText(facts[index], text));
      refill(facts[texts.length], [name, status === "removed"], () =>
        status === "removed" ? [] : this.#actions(standing),
      );
      return row.element;
    });
    arrange(this.#body, rows);
  }

  /** @param {LiveStanding} standing */
  #actions({ seat, name, builtin }) {
    const route = `${this.#route}/players/${seat}`;
    const who = isolated(name);
    const button = (/** @type {string} */ label, /** @type {() => void} */ onclick) =>
      h("button", { class: "small", "aria-label": `${label}: ${name}`, onclick }, label);
    const rename = () => {
      const box = input({ value: name });
      ask(`Rename ${who}`, "Rename", () => this.#order("PATCH", route, { name: box.value }), field("New name", box));
    };
    const reissue = () => {
      const issue = async () =>
        this.#handOut([{ ...this.#identities.get(seat), ...(await this.#order("POST", `${route}/token`)) }]);
      ask(
        `A new token for ${who}?`,
        "Make a new token",
        issue,
        h("p", {}, "The old token and link stop working at once. The seat keeps its score."),
      );
    };
    const remove = () =>
      ask(
        `Remove ${who}?`,
        "Remove",
        () => this.#order("DELETE", route),
        h("p", {}, "The seat can play no more. The rounds that it played stay in the record."),
      );
    return [button("Rename", rename), !builtin && button("New token", reissue), button("Remove", remove)];
  }

  /**
   * @param {string} method
   * @param {string} path
   * @param {unknown} [body]
   */
  async #order(method, path, body) {
    const answer = await order(method, path, body);
    this.#onOrder();
    return answer;
  }

  /**
   * @param {Handout[]} handouts
   * @param {string[]} [notes]
   */
  #handOut(handouts, notes) {
    const names = new Set(handouts.map(({ name }) => name));
    this.#handouts = [...this.#handouts.filter(({ name }) => !names.has(name)), ...handouts];
    this.#handOutAgain.hidden = false;
    showHandouts(this.#id, handouts, notes);
  }

  /** @param {File} file */
  async #import(file) {
    const path = `${this.#route}/roster?show_names=${this.#publishNames.checked}`;
    const { players, notes } = await this.#order("POST", path, file);
    this.#handOut(players, notes);
  }

  #askAdd() {
    const name = input();
    const add = async () => {
      this.#handOut([await this.#order("POST", `${this.#route}/players`, { name: name.value })]);
    };
    ask("Add a player", "Add", add, field("Display name", name, "You get a token and a personal link to hand over."));
  }
}

function makeRow() {
  const cells = [
    h("th", { scope: "row" }),
    h("td"),
    h("td"),
    h("td", { class: "number" }),
    h("td", { class: "number" }),
    h("td", { class: "actions" }),
  ];
  return { element: h("tr", {}, ...cells), cells };
}
