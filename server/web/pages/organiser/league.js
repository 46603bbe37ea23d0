// One league on the organiser's page.
import { call, leagueRoute } from "../../lib/api.js";
import { fill, h, panel, refill, table } from "../../lib/dom.js";
import { LOST, settingsLine, standstill } from "../../lib/explain.js";
import { Feed } from "../../lib/feed.js";
import { clock, plain, whole } from "../../lib/format.js";
import { ask, attempt, field, form, input, problemBox } from "../../lib/forms.js";
import { stateBadge } from "../../lib/shell.js";
import { NoticeBand } from "../../parts/notice.js";
import { Progress } from "../../parts/progress.js";
import { idInput, readControls, timingControls, writeControls } from "./controls.js";
import { download, goTo, order } from "./session.js";
import { Players } from "./players.js";

/** @import { League } from "../../lib/types.js" */

export class LeaguePanel {
  element = h("div", { class: "stack" });
  #notices = new NoticeBand();
  #progress = new Progress();
  #badge = h("span");
  #settings = h("p", { class: "hint" });
  #orders = h("div", { class: "buttons" });
  #problem = problemBox();
  #timing = timingControls();
  #log = h("tbody");
  #id;
  #route;
  #players;
  #feed;
  #onChange;
  #ticker;
  #shown = "";

  /**
   * @param {string} id
   * @param {() => unknown} onChange Called when the league's state or timing has changed.
   */
  constructor(id, onChange) {
    this.#id = id;
    this.#route = leagueRoute(id);
    this.#onChange = onChange;
    this.#players = new Players(id, () => this.#loadLog());
    this.#feed = new Feed(id, { history: false }, () => this.#update());
    this.#ticker = setInterval(() => this.#progress.update(this.#feed), 200);
  }

  close() {
    this.#feed.close();
    clearInterval(this.#ticker);
  }

  #update() {
    const { league, standings, link } = this.#feed;
    refill(this.element, league?.uid ?? link, () =>
      league ? this.#layout(league) : [h("p", {}, link === "missing" ? `There is no league ${this.#id}.` : LOST[1])],
    );
    if (!league) return;
    this.#notices.show({ warning: link === "lost" ? LOST : standstill(league) });
    this.#progress.update(this.#feed);
    this.#progress.element.hidden = league.state === "waiting";
    this.#players.update(league, standings);
    refill(this.#orders, league.state, () => this.#orderButtons(league));

    const shown = [league.uid, league.state, league.pace_ms, league.deadline_ms].join();
    if (shown === this.#shown) return;
    this.#shown = shown;
    fill(this.#badge, stateBadge(league.state));
    fill(this.#settings, settingsLine(league));
    if (!document.activeElement?.closest(".timing")) writeControls(this.#timing, league);
    this.#loadLog();
    this.#onChange();
  }

  /** @param {League} league */
  #layout(league) {
    const page = `/leagues/${this.#id}`;
    const saved = h("span", { class: "hint", role: "status" });
    const retime = async () => {
      fill(saved);
      await order("PATCH", this.#route, readControls(this.#timing));
      fill(saved, "✓ Changed");
    };
    const timing = form(
      "Change timing",
      retime,
      h("div", { class: "fields" }, this.#timing.deadline_ms.element, this.#timing.pace_ms.element),
    );
    timing.lastElementChild?.append(saved);
    return [
      this.#notices.element,
      panel(
        "controls",
        [this.#id, this.#badge, h("a", { class: "button", href: page, target: "_blank" }, "Open the board ↗")],
        this.#settings,
        this.#progress.element,
        this.#progress.attendance,
        this.#orders,
        this.#problem,
      ),
      h("div", { class: "pair" }, panel("timing", ["Timing"], timing), this.#results(league)),
      this.#players.element,
      panel(
        "log",
        ["What the organiser did"],
        h("div", { class: "scroller", tabindex: 0 }, table(["Time", "#After round", "Action"], this.#log)),
      ),
    ];
  }

  /** @param {League} league */
  #orderButtons({ state, room }) {
    const give = (/** @type {string} */ verb) => order("POST", `${this.#route}/${verb}`);
    const button = (/** @type {string} */ label, /** @type {string} */ verb, primary = false) =>
      h("button", { class: primary && "primary", onclick: attempt(this.#problem, () => give(verb)) }, label);
    const stop = () =>
      ask(
        `Stop ${this.#id}?`,
        "Stop the league",
        () => give("stop"),
        h("p", {}, "The open round is discarded and the rankings become final. A stopped league cannot go on."),
      );
    return [
      state === "waiting" && button("Start", "start", true),
      state === "paused" && button("Resume", "resume", true),
      state === "held" && button("Play on without the missing", "resume", true),
      (state === "running" || state === "held") && button("Pause", "pause"),
      state !== "waiting" && state !== "finished" && h("button", { onclick: stop }, "Stop…"),
      state === "finished" &&
        h("a", { class: "button", href: `/leagues/${this.#id}/replay`, target: "_blank" }, "Replay ↗"),
      room === undefined && h("button", { onclick: () => this.#askAgain() }, "Run again…"),
      h("button", { class: "danger", onclick: () => this.#askDelete() }, "Delete…"),
    ];
  }

  #askAgain() {
    const [, stem, number] = /^(.*?)(\d*)$/.exec(this.#id) ?? [];
    const id = idInput(number ? `${stem}${Number(number) + 1}` : `${stem}-2`);
    const again = async () =>
      goTo(`league=${(await order("POST", `${this.#route}/again`, { id: id.value.trim() })).id}`);
    ask(
      `Run ${this.#id} again`,
      "Create",
      again,
      field("The new league’s name", id, "It has the same settings, players and tokens, and starts from zero."),
    );
  }

  #askDelete() {
    const typed = input();
    const remove = async () => {
      if (typed.value.trim() !== this.#id) throw new Error(`Type ${this.#id} to delete it.`);
      await order("DELETE", `${this.#route}?confirm=${this.#id}`);
      goTo("new");
    };
    ask(
      `Delete ${this.#id}?`,
      "Delete for good",
      remove,
      h("p", {}, "Its players, rounds and grades go with it. This cannot be undone."),
      field("Type its name to confirm", typed),
    );
  }

  /** @param {League} league */
  #results({ wildcard, factor }) {
    const problem = problemBox();
    const exported = (/** @type {string} */ label, /** @type {string} */ format, /** @type {string} */ extension) =>
      h(
        "a",
        {
          class: "button download",
          href: `${this.#route}/export?format=${format}`,
          download: `${this.#id}.${extension}`,
        },
        label,
      );
    const grades = attempt(problem, () => download(`/v1/grades?leagues=${this.#id}`, `${this.#id}-grades.csv`));
    return panel(
      "results",
      ["Results"],
      h(
        "div",
        { class: "buttons" },
        h("button", { class: "download", onclick: grades }, "Grade sheet"),
        h("button", { onclick: attempt(problem, () => this.#askGrades()) }, "Grades over several leagues…"),
      ),
      problem,
      h("p", { class: "hint" }, "Every round, under display names only:"),
      h(
        "div",
        { class: "buttons" },
        exported("JSON Lines", "jsonl", "jsonl"),
        exported("CSV", "csv", "csv"),
        wildcard === 0 && factor === 0.618 && exported("Classic table", "classic", "txt"),
      ),
    );
  }

  async #askGrades() {
    /** @type {{ leagues: League[] }} */
    const { leagues } = await call("GET", "/v1/leagues");
    const boxes = leagues
      .reverse()
      .map(({ id }) => h("input", { type: "checkbox", value: id, checked: id === this.#id }));
    const save = () => {
      const chosen = boxes.filter((box) => box.checked).map((box) => box.value);
      if (!chosen.length) throw new Error("Tick at least one league.");
      return download(`/v1/grades?leagues=${chosen.join()}`, "grades.csv");
    };
    ask(
      "Grades over several leagues",
      "Download",
      save,
      ...boxes.map((box) => h("label", { class: "choice" }, box, box.value)),
    );
  }

  async #loadLog() {
    /** @type {{ entries: { time: string, played: number, action: string }[] } | null} */
    const log = await order("GET", `${this.#route}/log`).catch(() => null);
    if (!log) return;
    const rows = log.entries.reverse().map(({ time, played, action }) => {
      return h(
        "tr",
        {},
        h("td", {}, `${new Date(time).toLocaleDateString()} ${clock(time)}`),
        h("td", { class: "number" }, whole(played)),
        h("td", {}, plain(action)),
      );
    });
    fill(this.#log, ...rows);
  }
}
