// Handing out new tokens: as a spreadsheet, or as slips with a QR code.
import { h, refill } from "../../lib/dom.js";
import { count } from "../../lib/format.js";
import { attempt, dialog, problemBox } from "../../lib/forms.js";
import { countUnsaved, keepHandouts, keptHandouts } from "./new-tokens.js";
import { order } from "./session.js";
import { noteLine, showSlips } from "./slips.js";

/** @import { Handout } from "#api" */
/** @import { Tournament } from "../../lib/feed.js" */

export class Handouts {
  #line = h("div");
  #problem = problemBox();
  element = h("div", { class: "stack new-tokens" }, this.#line, this.#problem);
  #tournament;

  /** @param {Tournament} tournament */
  constructor(tournament) {
    this.#tournament = tournament;
    this.#render();
  }

  /**
   * @param {Handout[]} handouts
   * @param {string[]} [notes] What the import guessed or skipped.
   */
  add(handouts, notes = []) {
    const { id } = this.#tournament;
    keepHandouts(id, [...keptHandouts(id), ...handouts]);
    this.#render();
    if (handouts.length) this.#show(handouts, notes);
    else dialog("Imported", ...notes.map(noteLine), h("p", {}, "There are no new tokens to hand out."));
  }

  /**
   * Drops the tokens that have been replaced or removed, here or elsewhere, and follows changes of name.
   * @param {{ name: string }[]} roster By seat.
   */
  async check(roster) {
    const { kind, id } = this.#tournament;
    const tokens = keptHandouts(id).map(({ token }) => token);
    const { live } = tokens.length
      ? await order(`POST /v1/${kind}s/{id}/tokens/check`, { id }, { tokens })
      : { live: [] };
    const dead = new Set(tokens.filter((_, index) => !live[index]));
    const alive = keptHandouts(id).filter(({ token }) => !dead.has(token));
    keepHandouts(
      id,
      alive.map((handout) => ({ ...handout, name: roster[handout.seat]?.name ?? handout.name })),
    );
    this.#render();
  }

  #render() {
    const { kind, id } = this.#tournament;
    const kept = keptHandouts(id).length;
    const unsaved = countUnsaved(id);
    const showAgain = attempt(this.#problem, async () => {
      await this.check((await order(`GET /v1/${kind}s/{id}/roster`, { id })).players);
      if (!keptHandouts(id).length) throw new Error("Those tokens have been replaced or removed since.");
      // The server may have been restarted on another network.
      const { http_url } = await order("GET /v1/server");
      const relinked = (/** @type {Handout} */ handout) => ({
        ...handout,
        link: handout.link.replace(/^.*(?=\/home#)/, () => http_url),
      });
      this.#show(keptHandouts(id).map(relinked), []);
    });
    refill(this.#line, [kept, unsaved], () => [
      kept > 0 &&
        h(
          "p",
          { class: unsaved ? "buttons notice warning" : "buttons" },
          unsaved > 0 && h("strong", {}, `${count(unsaved, "new token")} not yet saved or printed`),
          h("button", { onclick: showAgain }, "Show the new tokens again"),
        ),
    ]);
  }

  /**
   * @param {Handout[]} handouts
   * @param {string[]} notes
   */
  #show(handouts, notes) {
    const { id } = this.#tournament;
    showSlips(this.#tournament, handouts, notes, () => {
      const tokens = new Set(handouts.map(({ token }) => token));
      const marked = keptHandouts(id).map((kept) => (tokens.has(kept.token) ? { ...kept, saved: true } : kept));
      keepHandouts(id, marked);
      this.#render();
    });
  }
}
