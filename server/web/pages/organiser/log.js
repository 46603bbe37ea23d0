// What the organiser and her assistants did to a league or a contest.
import { h, panel, refill, scrollingTable } from "../../lib/dom.js";
import { dayAndTime, plain, whole } from "../../lib/format.js";
import { order } from "./session.js";

/** @import { Tournament } from "../../lib/feed.js" */
/** @import { Action } from "#api" */

export class Log {
  #body = h("tbody");
  #tournament;
  /** How many entries there are. It grows with every change, also one from elsewhere. */
  length = 0;

  /** @param {Tournament} tournament */
  constructor(tournament) {
    const { kind } = tournament;
    this.#tournament = tournament;
    const headings = ["Time", kind === "league" ? "#After round" : "#After heat", "Action"];
    this.element = panel("log", ["Log"], scrollingTable(headings, this.#body));
  }

  async refresh() {
    const { kind, id } = this.#tournament;
    const { entries } = await order(`GET /v1/${kind}s/{id}/log`, { id });
    this.length = entries.length;
    refill(this.#body, [entries.length, entries[0]], () => entries.reverse().map(row));
  }
}

/** @param {Action} entry */
function row({ time, played, action }) {
  return h(
    "tr",
    {},
    h("td", {}, dayAndTime(time)),
    h("td", { class: "number" }, whole(played)),
    h("td", {}, plain(action)),
  );
}
