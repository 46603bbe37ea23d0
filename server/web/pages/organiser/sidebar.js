// The list of courses, contests and leagues. It shows a short page of leagues at a time, since a school may have thousands.
import { call, hasCode } from "../../lib/api.js";
import { h, refill } from "../../lib/dom.js";
import { input } from "../../lib/forms.js";
import { t } from "../../lib/locale.js";
import { stateBadge } from "../../lib/shell.js";
import { countUnsaved, keptTokens } from "./new-tokens.js";
import { chosen, goTo, order, pageLink } from "./session.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Owner } from "./session.js" */

/** @typedef {{ id: string, state?: string }} Listed */

const PAGE = 25;
const TITLES = { course: t("Courses"), contest: t("Contests"), league: t("Leagues") };

export class Sidebar {
  #courseList = h("div");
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
    const lists = [this.#courseList, this.#contestList, this.#leagueList, this.#pager];
    this.element = h(
      "nav",
      { class: "sidebar", "aria-label": t("Courses, contests and leagues") },
      ...buttons,
      ...lists,
    );
  }

  refresh() {
    return Promise.all([this.#refreshCourses(), this.#refreshContests(), this.#refreshLeagues()]);
  }

  async #refreshCourses() {
    // A course has no state that could go out of date, so the list stays as it is while the server is away.
    const answer = await order("GET /v1/courses").catch(() => null);
    if (answer) showList(this.#courseList, "course", answer.courses);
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
    const label = t("Open a league by name");
    const id = input({ placeholder: label, "aria-label": label, pattern: "\\s*[A-Za-z0-9\\-]+\\s*" });
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      goTo(`league=${id.value.trim().toLowerCase()}`);
    };
    return [
      h(
        "div",
        { class: "buttons" },
        this.#cursors.length > 0 && this.#turnButton(t("← Newer"), this.#cursors.slice(0, -1)),
        last && this.#turnButton(t("Older →"), [...this.#cursors, last]),
      ),
      h("form", { onsubmit }, id),
    ];
  }

  /**
   * @param {string} label
   * @param {string[]} cursors
   */
  #turnButton(label, cursors) {
    const onclick = () => {
      this.#cursors = cursors;
      this.refresh();
    };
    return h("button", { class: "small", onclick }, label);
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
 * @param {Owner["kind"]} kind
 * @param {Listed[]} listed
 */
function showList(parent, kind, listed) {
  const current = new URLSearchParams(location.search).has("new") ? null : chosen(kind);
  const rows = listed.map(({ id, state }) => ({
    id,
    state,
    isCurrent: id === current,
    hasUnsaved: countUnsaved(keptTokens({ kind, id })) > 0,
  }));
  refill(parent, rows, () => {
    const list = h("ul");
    for (const { id, state, isCurrent, hasUnsaved } of rows) {
      const name = h("span", {}, id, hasUnsaved && h("small", {}, t("unsaved tokens")));
      const link = pageLink({ kind, id }, name, state && stateBadge(state));
      if (isCurrent) link.setAttribute("aria-current", "page");
      list.append(h("li", {}, link));
    }
    return rows.length ? [h("h3", {}, TITLES[kind]), list] : [];
  });
}
