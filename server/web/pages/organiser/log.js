// What the organiser and her assistants did to a course, a league or a contest.
import { h, panel, refill, scrollingTable } from "../../lib/dom.js";
import { dayAndTime, plain, whole, withLocalTimes } from "../../lib/format.js";
import { t } from "../../lib/locale.js";
import { order } from "./session.js";

/** @import { Action } from "#api" */
/** @import { Owner } from "./session.js" */

const HEADINGS = {
  course: [t("Time"), t("Action")],
  league: [t("Time"), `#${t("After round")}`, t("Action")],
  contest: [t("Time"), `#${t("After heat")}`, t("Action")],
};

export class Log {
  #body = h("tbody");
  #owner;
  /** How many entries there are. It grows with every change, also one from elsewhere. */
  length = 0;

  /** @param {Owner} owner */
  constructor(owner) {
    this.#owner = owner;
    this.element = panel("log", [t("Log")], scrollingTable(HEADINGS[owner.kind], this.#body));
  }

  async refresh() {
    const { kind, id } = this.#owner;
    const { entries } = await order(`GET /v1/${kind}s/{id}/log`, { id });
    this.length = entries.length;
    refill(this.#body, [entries.length, entries[0]], () => entries.reverse().map((entry) => row(entry, kind)));
  }
}

/**
 * @param {Action} entry
 * @param {Owner["kind"]} kind
 */
function row({ time, played, action }, kind) {
  return h(
    "tr",
    {},
    h("td", {}, dayAndTime(time)),
    kind !== "course" && h("td", { class: "number" }, whole(played)),
    h("td", {}, plain(withLocalTimes(action))),
  );
}
