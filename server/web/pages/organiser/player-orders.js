// The dialogs that add, rename and remove players, and replace their tokens.
import { h } from "../../lib/dom.js";
import { isolated } from "../../lib/format.js";
import { ask, field, input } from "../../lib/forms.js";
import { order } from "./session.js";

/** @import { Handout, Identity, RosterRow } from "#api" */
/** @import { Tournament } from "../../lib/feed.js" */

/** @param {Identity} identity */
export function describe({ real_name, student_id }) {
  return [real_name, student_id].flatMap((text) => (text ? [isolated(text)] : [])).join(" · ");
}

export class PlayerOrders {
  #kind;
  #id;
  #done;

  /**
   * @param {Tournament} tournament
   * @param {(handouts?: Handout[]) => void} done Called after each change, with any tokens that it made.
   */
  constructor({ kind, id }, done) {
    this.#kind = kind;
    this.#id = id;
    this.#done = done;
  }

  add() {
    const [realName, number] = ["real_name", "student_id"].map((name) => input({ name, required: false }));
    const name = input({ name: "name" });
    const add = async () => {
      const identity = { real_name: realName.value.trim() || null, student_id: number.value.trim() || null };
      const {
        seat,
        token,
        link,
        name: seated,
      } = await order(`POST /v1/${this.#kind}s/{id}/players`, { id: this.#id }, { name: name.value, ...identity });
      this.#done([{ seat, name: seated, ...identity, token, link: link ?? "" }]);
    };
    ask(
      "Add a player",
      "Add",
      add,
      field("Display name", name, "Everyone sees this."),
      field("Real name", realName, "For the grade sheet. The board never shows it."),
      field("Student number", number, "It matches this student’s grades from week to week."),
    );
  }

  /** @param {RosterRow} player */
  rename({ seat, name }) {
    const box = input({ name: "name", value: name });
    const rename = async () => {
      await order(`PATCH /v1/${this.#kind}s/{id}/players/{seat}`, { id: this.#id, seat }, { name: box.value });
      this.#done();
    };
    ask(`Rename ${isolated(name)}`, "Rename", rename, field("New name", box));
  }

  /** @param {RosterRow} player */
  remove({ seat, name }) {
    const remove = async () => {
      await order(`DELETE /v1/${this.#kind}s/{id}/players/{seat}`, { id: this.#id, seat });
      this.#done();
    };
    const effect =
      "The seat can play no more, and its name leaves the board. Adding the same student number again brings back the seat and its score.";
    ask(`Remove ${isolated(name)}?`, "Remove", remove, h("p", {}, effect));
  }

  /** @param {RosterRow} player */
  reissue({ seat, name, members = [] }) {
    const choice = h("select", {}, ...members.map((member) => h("option", {}, describe(member))));
    const reissue = async () => {
      const member = Math.max(0, choice.selectedIndex);
      const answer = await order(`POST /v1/${this.#kind}s/{id}/players/{seat}/token`, { id: this.#id, seat, member });
      this.#done([answer]);
    };
    ask(
      `A new token for ${isolated(name)}?`,
      "Make a new token",
      reissue,
      members.length > 1 && field("For which member", choice, "The others keep theirs."),
      h("p", {}, "The old token and link stop working at once, in every league and contest. The scores stay."),
    );
  }

  reissueAll() {
    const reissue = async () =>
      this.#done(
        (await order(`POST /v1/${this.#kind}s/{id}/tokens`, { id: this.#id }, undefined, { long: true })).players,
      );
    const effect =
      "Every slip and token of these players stops working at once, in all their leagues and contests, and their bots are cut off. Their scores stay.";
    ask("New tokens for everyone?", "Replace every token", reissue, h("p", {}, effect));
  }
}
