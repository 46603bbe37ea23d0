// What the organiser and her assistants did to a league or a contest.
import { h, panel, refill, table } from "../../lib/dom.js";
import { dayAndTime, plain, whole } from "../../lib/format.js";
import { order } from "./session.js";

/** @import { Tournament } from "./session.js" */

/** @typedef {{ time: string, played: number, action: string }} Entry */

export class Log {
  #body = h("tbody");
  #route;
  /** How many entries there are. It grows with every change, also one from elsewhere. */
  length = 0;

  /** @param {Tournament} tournament */
  constructor({ kind, route }) {
    this.#route = `${route}/log`;
    const headings = ["Time", kind === "league" ? "#After round" : "#After heat", "Action"];
    this.element = panel("log", ["Log"], h("div", { class: "scroller", tabindex: 0 }, table(headings, this.#body)));
  }

  async refresh() {
    /** @type {{ entries: Entry[] }} */
    const { entries } = await order("GET", this.#route);
    this.length = entries.length;
    refill(this.#body, [entries.length, entries[0]], () => entries.reverse().map(row));
  }
}

/** @param {Entry} entry */
function row({ time, played, action }) {
  return h(
    "tr",
    {},
    h("td", {}, dayAndTime(time)),
    h("td", { class: "number" }, whole(played)),
    h("td", {}, plain(action)),
  );
}
