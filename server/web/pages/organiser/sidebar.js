// The list of leagues. It shows one short page at a time, since a school may have thousands.
import { call, hasCode } from "../../lib/api.js";
import { h, refill } from "../../lib/dom.js";
import { stateBadge } from "../../lib/shell.js";
import { idInput } from "./controls.js";
import { chosen, goTo } from "./session.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { League } from "../../lib/types.js" */

const PAGE = 25;

export class Sidebar {
  #list = h("ul");
  #pager = h("div", { class: "stack" });
  /** @type {string[]} The last league of each newer page. */
  #cursors = [];

  /** @param {...Child} buttons */
  constructor(...buttons) {
    this.element = h("nav", { class: "sidebar", "aria-label": "Leagues" }, ...buttons, this.#list, this.#pager);
  }

  async refresh() {
    const before = this.#cursors.at(-1);
    try {
      /** @type {{ leagues: League[], more: boolean }} */
      const { leagues, more } = await call("GET", `/v1/leagues?limit=${PAGE}${before ? `&before=${before}` : ""}`);
      if (before !== this.#cursors.at(-1)) return;
      refill(this.#list, [chosen("league"), leagues.map(({ id, state }) => [id, state])], () => leagues.map(entry));
      const last = more ? leagues.at(-1)?.id : undefined;
      refill(this.#pager, [before, last], () => (before || last ? this.#pagerControls(last) : []));
    } catch (error) {
      // The league that this page began after has been deleted.
      if (hasCode(error, "not_found")) this.#cursors.pop();
    }
  }

  /** @param {string} [last] This page's last league, if there are older ones. */
  #pagerControls(last) {
    const turn = (/** @type {string} */ label, /** @type {string[]} */ cursors) =>
      h("button", { class: "small", onclick: () => ((this.#cursors = cursors), this.refresh()) }, label);
    const id = idInput();
    id.setAttribute("aria-label", (id.placeholder = "Open a league by name"));
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      goTo(`league=${encodeURIComponent(id.value.trim().toLowerCase())}`);
    };
    return [
      h(
        "div",
        { class: "buttons" },
        this.#cursors.length > 0 && turn("← Newer", this.#cursors.slice(0, -1)),
        last && turn("Older →", [...this.#cursors, last]),
      ),
      h("form", { onsubmit }, id),
    ];
  }
}

/** @param {League} league */
function entry({ id, state }) {
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    goTo(`league=${id}`);
  };
  const link = { href: `?league=${id}`, "aria-current": id === chosen("league") && "page", onclick };
  return h("li", {}, h("a", link, h("span", {}, id), stateBadge(state)));
}
