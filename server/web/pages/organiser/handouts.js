// The new tokens of a course, a league or a contest: those to hand out, and those that never arrived.
import { h, refill } from "../../lib/dom.js";
import { attempt, dialog, problemBox } from "../../lib/forms.js";
import { t } from "../../lib/locale.js";
import {
  forgetUnanswered,
  markSupplied,
  seatName,
  sendNewcomers,
  studentsWithoutToken,
  unanswered,
} from "./lost-tokens.js";
import { changeKeptTokens, countUnsaved, keptTokens } from "./new-tokens.js";
import { order } from "./session.js";
import { noteLine, showSlips } from "./slips.js";

/** @import { Handout, RosterRow, Students } from "#api" */
/** @import { Newcomer } from "./lost-tokens.js" */
/** @import { Kept } from "./new-tokens.js" */
/** @import { Owner } from "./session.js" */

/** @typedef {Students & { course: string | null, seats: RosterRow[] }} People */

export class Handouts {
  #line = h("div", { class: "stack" });
  #problem = problemBox();
  element = h("div", { class: "stack new-tokens" }, this.#line, this.#problem);
  /** @type {string | null} */
  #course = null;
  /** @type {number[]} The students whose tokens never arrived. */
  #lost = [];
  #checked = "";
  #owner;

  /** @param {Owner} owner */
  constructor(owner) {
    this.#owner = owner;
    this.#render();
  }

  /**
   * Sends a request that adds students, and hands out their tokens.
   * @param {Newcomer[]} newcomers
   * @param {() => Promise<{ handouts: Handout[], notes: string[] }>} send
   */
  async addStudents(newcomers, send) {
    const owner = this.#owner;
    const before = await this.#fetchPeople();
    const supplied = before.students.filter((row) => !row.removed).map((row) => row.student);
    const { handouts, notes } = await sendNewcomers({ owner, newcomers, supplied }, send);
    this.#keep(handouts);
    // This may be a second try, which adds nobody because the first has added them all.
    if (unanswered(owner).length) this.#lost = studentsWithoutToken(owner, before);
    if (!this.#lost.length) forgetUnanswered(owner);
    this.#render();
    if (handouts.length) this.#show(handouts, notes);
    else this.#sayNoneIsNew(notes);
  }

  /** @param {Handout[]} handouts Tokens that replace others. */
  handOut(handouts) {
    this.#keep(handouts);
    this.#render();
    this.#show(handouts, []);
  }

  /**
   * Follows changes that were made here or elsewhere.
   * @param {string} version Anything that changes when the students may have.
   * @param {string | null} course
   */
  async refresh(version, course) {
    this.#course = course;
    const hasNews = version !== this.#checked && this.#kept.length > 0;
    if (hasNews || unanswered(this.#owner).length || this.#lost.length) await this.#check();
    this.#checked = version;
    this.#render();
  }

  get #kept() {
    return keptTokens(this.#owner, this.#course);
  }

  /** @param {Handout[]} handouts */
  #keep(handouts) {
    const owner = this.#owner;
    const students = handouts.flatMap(({ student }) => student ?? []);
    const added = handouts.map((handout) => {
      const isStudent = typeof handout.student === "number";
      return { ...handout, owner, course: isStudent ? this.#course : null };
    });
    changeKeptTokens((kept) => [...kept, ...added]);
    markSupplied(owner, students);
    this.#lost = this.#lost.filter((student) => !students.includes(student));
    this.#checked = "";
  }

  /** @returns {Promise<People>} */
  async #fetchPeople() {
    const { kind, id } = this.#owner;
    const roster =
      kind === "course" ? { course: id, players: [] } : await order(`GET /v1/${kind}s/{id}/roster`, { id });
    const course = roster.course ?? null;
    const students = course
      ? await order("GET /v1/courses/{id}/students", { id: course })
      : { students: [], teams: [] };
    this.#course = course;
    return { ...students, course, seats: roster.players };
  }

  /** Drops the tokens that have been replaced, follows changes of name, and looks for tokens that never arrived. */
  async #check() {
    const { kind, id } = this.#owner;
    const people = await this.#fetchPeople();
    this.#lost = studentsWithoutToken(this.#owner, people);
    const tokens = this.#kept.map(({ token }) => token);
    if (!tokens.length) return;
    const { live } = await order(`POST /v1/${kind}s/{id}/tokens/check`, { id }, { tokens });
    const isLive = new Map(tokens.map((token, index) => [token, live[index]]));
    changeKeptTokens((all) =>
      all.flatMap((kept) => {
        if (!isLive.has(kept.token)) return [kept];
        // A removed student's token works again when she is restored, so it is only put aside.
        const isRemoved = holderOf(kept, people)?.removed ?? false;
        return isLive.get(kept.token) || isRemoved ? [{ ...withPresentNames(kept, people), isRemoved }] : [];
      }),
    );
  }

  #render() {
    const kept = this.#kept.filter(({ isRemoved }) => !isRemoved).length;
    const unsaved = countUnsaved(this.#kept);
    const showAgain = attempt(this.#problem, () => this.#showAgain());
    refill(this.#line, [kept, unsaved, this.#lost], () => [
      this.#lost.length > 0 && this.#lostNotice(),
      kept > 0 &&
        h(
          "p",
          { class: unsaved ? "buttons notice warning" : "buttons" },
          unsaved > 0 &&
            h(
              "strong",
              {},
              t(["{count} new token not yet saved or printed", "{count} new tokens not yet saved or printed"], {
                count: unsaved,
              }),
            ),
          h("button", { onclick: showAgain }, t("Show the new tokens again")),
        ),
    ]);
  }

  /** @param {() => void} [onDone] */
  #lostNotice(onDone) {
    const { kind, id } = this.#owner;
    const problem = problemBox();
    const forget = () => {
      forgetUnanswered(this.#owner);
      this.#lost = [];
      this.#render();
      onDone?.();
    };
    const replace = attempt(problem, async () => {
      const { players } = await order(
        `POST /v1/${kind}s/{id}/tokens`,
        { id },
        { students: this.#lost },
        { long: true },
      );
      forget();
      this.handOut(players);
    });
    return h(
      "div",
      { class: "buttons notice warning lost-tokens" },
      h(
        "strong",
        {},
        t(
          [
            "The server added {count} student, but its answer with the tokens was lost.",
            "The server added {count} students, but its answer with the tokens was lost.",
          ],
          { count: this.#lost.length },
        ),
      ),
      h(
        "button",
        { class: "primary", onclick: replace },
        t(["Make {count} new token", "Make {count} new tokens"], { count: this.#lost.length }),
      ),
      h("button", { onclick: forget }, t("I have replaced them already")),
      problem,
    );
  }

  /** @param {string[]} notes */
  #sayNoneIsNew(notes) {
    const hint = t(
      "Everyone on the list was here already, and keeps her token. For one that is lost, press “New token”.",
    );
    const outcome = this.#lost.length ? this.#lostNotice(() => element.close()) : h("p", {}, hint);
    /** @type {HTMLDialogElement} */
    const element = dialog(t("The list is imported"), ...notes.map(noteLine), outcome);
    element.classList.add("wide");
  }

  async #showAgain() {
    await this.#check();
    this.#render();
    const handouts = this.#kept.filter(({ isRemoved }) => !isRemoved);
    if (!handouts.length) throw new Error(t("Those tokens have been replaced or removed since."));
    // The server may have been restarted on another network.
    const { http_url } = await order("GET /v1/server");
    const relinked = handouts.map((kept) => ({ ...kept, link: kept.link.replace(/^.*(?=\/home#)/, () => http_url) }));
    this.#show(relinked, []);
  }

  /**
   * @param {Handout[]} handouts
   * @param {string[]} notes
   */
  #show(handouts, notes) {
    const tokens = new Set(handouts.map(({ token }) => token));
    showSlips(this.#owner, handouts, notes, () => {
      changeKeptTokens((all) => all.map((kept) => (tokens.has(kept.token) ? { ...kept, saved: true } : kept)));
      this.#render();
    });
  }
}

/**
 * @param {Kept} kept
 * @param {People} people
 */
function holderOf({ student, seat }, { students, seats }) {
  if (typeof student === "number") return students[student];
  // A league's answer names only the seat, and a guest may have become a student since.
  const player = seats[seat ?? -1];
  return player?.students.length === 1 ? students[player.students[0]] : player;
}

/**
 * @param {Kept} kept
 * @param {People} people
 * @returns {Kept}
 */
function withPresentNames(kept, people) {
  const holder = holderOf(kept, people);
  if (!holder) return kept;
  if (!("student" in holder)) return { ...kept, name: holder.name };
  const { student, real_name, student_id } = holder;
  return { ...kept, student, name: seatName(holder, people), real_name, student_id, course: people.course };
}
