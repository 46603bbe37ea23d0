// The list of contests and leagues. It shows a short page of leagues at a time, since a school may have thousands.
import { call, hasCode } from "../../lib/api.js";
import { h, refill } from "../../lib/dom.js";
import { input } from "../../lib/forms.js";
import { stateBadge } from "../../lib/shell.js";
import { countUnsaved } from "./new-tokens.js";
import { chosen, goTo } from "./session.js";

/** @import { Child } from "../../lib/dom.js" */

/** @typedef {{ id: string, state?: string }} Listed */

const PAGE = 25;

export class Sidebar {
  #contestList = h("div");
  #leagueList = h("div");
  #pager = h("div", { class: "stack" });
  /** @type {string[]} The last league of each newer page. */
  #cursors = [];
  /** @type {Listed[]} */
  #leagues = [];
  /** @type {Listed[]} */
  #contests = [];

  /** @param {...Child} buttons */
  constructor(...buttons) {
    const lists = [this.#contestList, this.#leagueList, this.#pager];
    this.element = h("nav", { class: "sidebar", "aria-label": "Leagues and contests" }, ...buttons, ...lists);
  }

  refresh() {
    return Promise.all([this.#refreshContests(), this.#refreshLeagues()]);
  }

  async #refreshContests() {
    this.#contests = await call("GET /v1/contests").then(
      ({ contests }) => contests,
      () => withoutStates(this.#contests),
    );
    showList(this.#contestList, "contest", this.#contests);
  }

  async #refreshLeagues() {
    const before = this.#cursors.at(-1);
    try {
      const page = await call("GET /v1/leagues", { limit: PAGE, before });
      if (before !== this.#cursors.at(-1)) return;
      this.#leagues = [
        ...(page.damaged ?? []).map(({ id }) => ({ id, state: "damaged" })),
        ...page.leagues.filter(({ id }) => !page.damaged?.some((damaged) => damaged.id === id)),
      ];
      const last = page.more ? page.leagues.at(-1)?.id : undefined;
      refill(this.#pager, [before, last], () => (before || last ? this.#pagerControls(last) : []));
    } catch (error) {
      // The league that this page began after has been deleted.
      if (hasCode(error, "not_found")) this.#cursors.pop();
      this.#leagues = withoutStates(this.#leagues);
    }
    showList(this.#leagueList, "league", this.#leagues);
  }

  /** @param {string} [last] This page's last league, if there are older ones. */
  #pagerControls(last) {
    const turn = (/** @type {string} */ label, /** @type {string[]} */ cursors) => {
      const onclick = () => {
        this.#cursors = cursors;
        this.refresh();
      };
      return h("button", { class: "small", onclick }, label);
    };
    const label = "Open a league by name";
    const id = input({ placeholder: label, "aria-label": label, pattern: "\\s*[A-Za-z0-9\\-]+\\s*" });
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      goTo(`league=${id.value.trim().toLowerCase()}`);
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

/**
 * Without the server, nobody knows them.
 * @param {Listed[]} listed
 */
function withoutStates(listed) {
  return listed.map(({ id }) => ({ id }));
}

/**
 * @param {HTMLElement} parent
 * @param {"league" | "contest"} kind
 * @param {Listed[]} listed
 */
function showList(parent, kind, listed) {
  const rows = listed.map(({ id, state }) => ({
    id,
    state,
    current: id === chosen(kind),
    unsaved: countUnsaved(id) > 0,
  }));
  const entry = (/** @type {(typeof rows)[0]} */ { id, state, current, unsaved }) => {
    const onclick = (/** @type {Event} */ event) => {
      event.preventDefault();
      goTo(`${kind}=${id}`);
    };
    const name = h("span", {}, id, unsaved && h("small", {}, "unsaved tokens"));
    return h(
      "li",
      {},
      h("a", { href: `?${kind}=${id}`, "aria-current": current && "page", onclick }, name, state && stateBadge(state)),
    );
  };
  const title = kind === "league" ? "Leagues" : "Contests";
  refill(parent, rows, () => (rows.length ? [h("h3", {}, title), h("ul", {}, ...rows.map(entry))] : []));
}
