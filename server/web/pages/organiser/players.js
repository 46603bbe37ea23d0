// The organiser's list of the seats of a league or a contest. An order on a student's seat changes her course.
import { h, refill } from "../../lib/dom.js";
import { isolated, meanScore, whole } from "../../lib/format.js";
import { statusInWords } from "../../lib/shell.js";
import { attempt, problemBox } from "../../lib/forms.js";
import { allOf, t, tParts } from "../../lib/locale.js";
import { askForNewToken, askToRemove, askToRename, describe } from "./roster-dialogs.js";
import { Roster } from "./roster.js";
import { order, pageLink } from "./session.js";

/** @import { Roster as Seats, RosterRow, State } from "#api" */
/** @import { FeedRow, Tournament } from "../../lib/feed.js" */
/** @import { RosterLine } from "./roster.js" */

export class Players {
  #problem = problemBox();
  /** @type {Seats} */
  #seats = { players: [] };
  /** @type {FeedRow[]} */
  #rows = [];
  /** @type {State} */
  #state = "waiting";
  #version = "";
  #tournament;
  #roster;
  #onOrder;
  #showReceipts;

  /**
   * @param {Tournament} tournament
   * @param {() => unknown} onOrder Called after each change that is made here.
   * @param {(player: { seat: number, name: string }) => unknown} showReceipts
   */
  constructor(tournament, onOrder, showReceipts) {
    const missed = tournament.kind === "league" ? `#${t("Rounds missed")}` : `#${t("Heats missed")}`;
    this.#tournament = tournament;
    this.#onOrder = onOrder;
    this.#showReceipts = showReceipts;
    this.#roster = new Roster(tournament, [t("Status"), `#${t("Score")}`, missed], onOrder);
    this.element = this.#roster.element;
    this.#roster.notes.after(this.#problem);
  }

  /**
   * @param {State} state
   * @param {FeedRow[]} rows
   */
  update(state, rows) {
    this.#state = state;
    this.#rows = [...rows].sort((a, b) => a.seat - b.seat);
    this.#render();
  }

  /** @param {string} version Anything that changes when the roster may have. */
  async refresh(version) {
    const { kind, id } = this.#tournament;
    if (version !== this.#version) {
      this.#seats = await order(`GET /v1/${kind}s/{id}/roster`, { id });
      this.#version = version;
      this.#roster.course = this.#seats.course ?? null;
      const { code, course, section } = this.#seats;
      refill(this.#roster.notes, [code, course, section], () => [
        course && courseLine(course, section),
        code && h("p", {}, ...tParts("Join code {code}", { code: h("strong", { class: "code" }, code) })),
      ]);
      this.#render();
    }
    await this.#roster.handouts.refresh(version, this.#roster.course);
  }

  /** @param {{ seat: number }} row */
  students({ seat }) {
    const members = this.#seats.players[seat]?.members ?? [];
    return members.map(describe).filter(Boolean).join("\n");
  }

  #render() {
    const present = this.#rows.filter(({ status }) => status !== "removed");
    const bots = present.filter(({ builtin }) => builtin).length;
    const people = present.length - bots;
    this.#roster.update({
      title: allOf([
        t(["{count} player", "{count} players"], { count: people }),
        ...(bots ? [t(["{count} built-in bot", "{count} built-in bots"], { count: bots })] : []),
      ]),
      lines: this.#rows.map((row) => this.#line(row)),
      people,
      takesNewcomers: this.#state !== "finished",
    });
  }

  /**
   * @param {FeedRow} row
   * @returns {RosterLine}
   */
  #line(row) {
    const { seat, name, status = "", builtin, score, missed = 0 } = row;
    const isRemoved = status === "removed";
    /** @type {RosterRow | undefined} The feed may know of a seat before the roster does. */
    const player = this.#seats.players[seat];
    const isKnown = player !== undefined;
    return {
      key: seat,
      name,
      // A removed name may be unfit for the wall, so it is as private as a real one.
      privateName: isRemoved ? player?.name : undefined,
      identity: this.students(row),
      cells: [
        builtin && !isRemoved ? t("built-in") : statusInWords(status),
        this.#tournament.kind === "league" ? whole(score) : meanScore(score),
        whole(missed),
      ],
      isRemoved,
      actions: {
        [t("Receipts")]: !builtin && (() => this.#showReceipts(row)),
        [t("New token")]: isKnown && !isRemoved && !builtin && (() => this.#askForNewToken(player)),
        [t("Rename")]: isKnown && !isRemoved && (() => this.#askToRename(player)),
        [t("Remove")]: isKnown && !isRemoved && (() => this.#askToRemove(player)),
        [t("Restore")]: isRemoved && attempt(this.#problem, () => this.#restore(seat)),
      },
    };
  }

  /** @param {RosterRow} player */
  #courseOf({ students }) {
    return students.length ? this.#seats.course : null;
  }

  /** @param {RosterRow} player */
  #askForNewToken({ seat, name, members = [] }) {
    const { kind, id } = this.#tournament;
    askForNewToken(name, members, async (member) => {
      const handout = await order(`POST /v1/${kind}s/{id}/players/{seat}/token`, { id, seat, member });
      this.#roster.handouts.handOut([handout]);
      this.#onOrder();
    });
  }

  /** @param {RosterRow} player */
  #askToRename(player) {
    const { kind, id } = this.#tournament;
    askToRename(player.name, this.#courseOf(player), async (name) => {
      await order(`PATCH /v1/${kind}s/{id}/players/{seat}`, { id, seat: player.seat }, { name });
      await this.#onOrder();
    });
  }

  /** @param {RosterRow} player */
  #askToRemove(player) {
    const { kind, id } = this.#tournament;
    const who = { name: player.name, course: this.#courseOf(player), members: player.students.length };
    askToRemove(who, async () => {
      await order(`DELETE /v1/${kind}s/{id}/players/{seat}`, { id, seat: player.seat });
      await this.#onOrder();
    });
  }

  /** @param {number} seat */
  async #restore(seat) {
    const { kind, id } = this.#tournament;
    await order(`POST /v1/${kind}s/{id}/players/{seat}/restore`, { id, seat });
    await this.#onOrder();
  }
}

/**
 * @param {string} course
 * @param {string | null | undefined} section
 */
function courseLine(course, section) {
  const link = pageLink({ kind: "course", id: course }, course);
  const whose = section
    ? tParts("The students are the section {section} of the course {course}.", {
        section: isolated(section),
        course: link,
      })
    : tParts("The students are those of the course {course}.", { course: link });
  const effect = t(
    "Adding, renaming or removing one here changes the whole course, and so does a new token. Real names, teams and sections are corrected on its page.",
  );
  return h(
    "p",
    { class: "hint" },
    ...tParts("two sentences|{first} {second}", { first: h("span", {}, ...whose), second: effect }),
  );
}
