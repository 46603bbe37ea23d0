// The organiser's list of the players of a league or a contest.
import { arrange, h, panel, refill, setText, table } from "../../lib/dom.js";
import { count, meanScore, plain, whole } from "../../lib/format.js";
import { PlayerFinder } from "../../parts/find.js";
import { classListButton } from "./class-list.js";
import { Handouts } from "./handouts.js";
import { PlayerOrders, describe } from "./player-orders.js";
import { order } from "./session.js";

/** @import { Handout, RosterRow } from "#api" */
/** @import { FeedRow as Row, Tournament } from "../../lib/feed.js" */

export class Players {
  #title = h("span");
  #code = h("p");
  #body = h("tbody");
  #finder = new PlayerFinder(() => this.#render());
  /** Off at first, since this page may be on the projector too. */
  #showPrivate = h("input", { type: "checkbox", onchange: () => this.#render() });
  #privateChoice = h("label", { class: "choice" }, this.#showPrivate, "Show real names and student numbers");
  #reissueAll = h("button", { class: "small", onclick: () => this.#orders.reissueAll() }, "New tokens for everyone…");

  /** @type {Map<number, { element: HTMLElement, cells: HTMLElement[] }>} */
  #elements = new Map();
  /** @type {RosterRow[]} By seat. */
  #roster = [];
  /** @type {Row[]} */
  #rows = [];
  #rosterVersion = "";
  #tournament;
  #handouts;
  #orders;
  #adding;
  #table;
  #showReceipts;

  /**
   * @param {Tournament} tournament
   * @param {() => unknown} onOrder Called after each change that is made here.
   * @param {(player: RosterRow) => unknown} showReceipts
   */
  constructor(tournament, onOrder, showReceipts) {
    this.#tournament = tournament;
    this.#showReceipts = showReceipts;
    this.#handouts = new Handouts(tournament);
    /** @type {(handouts?: Handout[], notes?: string[]) => void} */
    const done = (handouts, notes) => {
      if (handouts) this.#handouts.add(handouts, notes);
      onOrder();
    };
    this.#orders = new PlayerOrders(tournament, done);
    this.#adding = h(
      "div",
      { class: "buttons" },
      classListButton(tournament, ({ players, notes }) => done(players, notes)),
      h("button", { onclick: () => this.#orders.add() }, "Add a player…"),
    );
    const missed = tournament.kind === "league" ? "#Rounds missed" : "#Heats missed";
    const headings = ["Name", "Student", "Status", "#Score", missed, "Actions"];
    this.#table = h("div", { class: "scroller", tabindex: 0 }, table(headings, this.#body));
    this.element = panel(
      "players",
      [this.#title, this.#adding],
      this.#handouts.element,
      this.#code,
      h("div", { class: "buttons tools" }, this.#finder.element, this.#privateChoice, this.#reissueAll),
      this.#table,
      this.#finder.miss,
    );
  }

  /**
   * @param {string} state
   * @param {Row[]} rows
   */
  update(state, rows) {
    this.#rows = [...rows].sort((a, b) => a.seat - b.seat);
    this.#adding.hidden = state === "finished";
    this.#table.hidden = !rows.length;
    const present = rows.filter(({ status }) => status !== "removed");
    const bots = present.filter(({ builtin }) => builtin).length;
    this.#reissueAll.hidden = present.length - bots < 2;
    setText(this.#title, count(present.length - bots, "player") + (bots ? ` and ${count(bots, "built-in bot")}` : ""));
    this.#render();
  }

  /** @param {string} version Anything that changes when the roster may have. */
  async refreshRoster(version) {
    if (version === this.#rosterVersion) return;
    const { kind, id } = this.#tournament;
    const { code, players } = await order(`GET /v1/${kind}s/{id}/roster`, { id });
    this.#roster = players;
    refill(this.#code, code ?? null, () => (code ? ["Join code ", h("strong", { class: "code" }, code)] : []));
    this.#render();
    await this.#handouts.check(players);
    this.#rosterVersion = version;
  }

  /** @param {{ seat: number }} row */
  students({ seat }) {
    const player = this.#roster[seat];
    return (player?.members?.length ? player.members : [player ?? {}]).map(describe).filter(Boolean).join("\n");
  }

  #render() {
    this.#privateChoice.hidden = !this.#rows.some((row) => this.students(row));
    this.#table.classList.toggle("discreet", !this.#showPrivate.checked);
    const found = this.#finder.filter(this.#rows, (row) => `${row.name} ${this.students(row)}`);
    arrange(
      this.#body,
      found.map((row) => this.#renderRow(row)),
    );
  }

  /** @param {Row} row */
  #renderRow(row) {
    const { seat, status, builtin } = row;
    const { element, cells } = this.#elements.get(seat) ?? makeRow();
    this.#elements.set(seat, { element, cells });
    const removed = status === "removed";
    // A removed name may be unfit for the wall, so it is as private as a real one.
    const name = (removed && this.#showPrivate.checked && this.#roster[seat]?.name) || row.name;
    const texts = [
      plain(name),
      this.#showPrivate.checked ? this.students(row) : "",
      builtin && !removed ? "built-in" : (status ?? ""),
      this.#tournament.kind === "league" ? whole(row.score) : meanScore(row.score),
      whole(row.missed ?? 0),
    ];
    texts.forEach((text, index) => setText(cells[index], text));
    refill(cells[texts.length], [name, removed], () => {
      const button = (/** @type {string} */ label, /** @type {(player: RosterRow) => unknown} */ act) => {
        const onclick = () => act({ ...this.#roster[seat], seat, name });
        return h("button", { class: "small", "aria-label": `${label}: ${name}`, onclick }, label);
      };
      return [
        !builtin && button("Receipts", this.#showReceipts),
        !removed && !builtin && button("New token", (player) => this.#orders.reissue(player)),
        !removed && button("Rename", (player) => this.#orders.rename(player)),
        !removed && button("Remove", (player) => this.#orders.remove(player)),
      ];
    });
    return element;
  }
}

function makeRow() {
  const name = h("bdi");
  const others = ["students", false, "number", "number", "actions"].map((kind) => h("td", { class: kind }));
  return { element: h("tr", {}, h("th", { scope: "row" }, name), ...others), cells: [name, ...others] };
}
