// The organiser's view of a hosted contest: who has handed in, and what failed.
import { poll } from "../../lib/api.js";
import { h, panel, refill, scrollingTable, setText } from "../../lib/dom.js";
import { dayAndTime, plain, withLocalTimes } from "../../lib/format.js";
import { ask, attempt, dialog, fileButton, problemBox, rowButton } from "../../lib/forms.js";
import { list, sentences, t, tParts } from "../../lib/locale.js";
import { organiserToken } from "../../lib/tokens.js";
import { HandIn, slowness, troubleIn } from "../../parts/hand-in.js";
import { RunnersNote } from "../../parts/runners.js";
import { versionBadge } from "../../parts/versions.js";
import { keepHint } from "../../parts/starters.js";
import { timeControl } from "./controls.js";
import { REFRESH_MS, download, order } from "./session.js";

/** @import { HandInRow, HandIns as Overview } from "#api" */
/** @import { ContestFeed } from "../../lib/contest-feed.js" */

/** @param {HandInRow} row */
function notesOf({ latest, extended_until, troubled_league, adds_to_final_ms }) {
  const others = latest?.other_starts ?? [];
  return sentences(
    extended_until && t("Extended to {time}.", { time: dayAndTime(extended_until) }),
    latest?.start &&
      others.length > 0 &&
      t("It starts at {start}, not {others}.", {
        start: plain(latest.start),
        others: others.map(plain).reduce((others, last) => t("a list|{others} or {last}", { others, last })),
      }),
    latest?.problem,
    troubled_league && troubleIn(troubled_league),
    adds_to_final_ms ? slowness(adds_to_final_ms) : null,
  );
}

export class HandIns {
  #summary = h("p");
  #runnerProblem = h("p", { class: "problem" });
  #problem = problemBox();
  #body = h("tbody");
  /** Off at first, since this page may be on the projector too. */
  #showPrivate = h("input", { type: "checkbox", onchange: () => this.#render() });
  #closing = h("button", { hidden: true, onclick: () => this.#changeClosing() }, t("Closing time…"));
  /** @type {Overview | undefined} */
  #overview;
  #import;
  #runners = new RunnersNote();
  #table;
  #contest;
  #students;

  /**
   * It keeps itself up to date until the feed is closed.
   * @param {ContestFeed} contest
   * @param {(row: { seat: number }) => string} students Real names and student numbers.
   */
  constructor(contest, students) {
    const { id, closed: signal } = contest;
    this.#students = students;
    this.#contest = contest;
    this.#import = fileButton(t("Import a platform’s download…"), this.#problem, (file) => this.#importAll(file));
    const saveAll = () => download(`${id}-code.zip`, "GET /v1/contests/{id}/code", { id });
    const saveButton = h("button", { class: "download", onclick: attempt(this.#problem, saveAll) }, t("All the code"));
    const headings = [
      t("Name"),
      t("Student"),
      t("a version|Latest"),
      `#${t("a version|Playing")}`,
      t("Handed in"),
      t("Notes"),
      t("Actions"),
    ];
    this.#table = scrollingTable(headings, this.#body);
    this.#table.classList.add("with-notes");
    this.element = panel(
      "hand-in",
      [t("Hand-ins"), h("div", { class: "buttons" }, this.#closing, this.#import, saveButton)],
      this.#summary,
      this.#runners.element,
      this.#runnerProblem,
      this.#problem,
      h("label", { class: "choice" }, this.#showPrivate, t("Show real names and student numbers")),
      this.#table,
      keepHint(),
    );
    // The page around it says when the server is away.
    poll(REFRESH_MS, () => this.#refresh().catch(() => {}), signal);
  }

  async #refresh() {
    this.#overview = await order("GET /v1/contests/{id}/hand-ins", { id: this.#contest.id });
    await this.#runners.refresh();
    this.#render();
  }

  #render() {
    if (!this.#overview) return;
    const { open, closes_at, players, runners, runner_problem } = this.#overview;
    const working = players.filter(({ playing }) => playing).length;
    const extensions = players.map(({ extended_until }) => Date.parse(extended_until ?? "") || 0);
    const start = closes_at && new Date(Math.max(Date.parse(closes_at), ...extensions)).toISOString();
    const summary = sentences(
      t(["{working} of {count} player have a bot that works.", "{working} of {count} players have a bot that works."], {
        working,
        count: players.length,
      }),
      open && start && t("The final starts by itself on {time}.", { time: dayAndTime(start) }),
      runners.length > 0 &&
        t(["{count} runner on {machines}.", "{count} runners on {machines}."], {
          count: runners.length,
          machines: list([...new Set(runners)].map(plain)),
        }),
    );
    setText(this.#summary, summary);
    setText(this.#runnerProblem, runner_problem ?? "");
    this.#import.hidden = !open;
    this.#closing.hidden = !open;
    this.#table.classList.toggle("discreet", !this.#showPrivate.checked);
    const students = players.map((row) => (this.#showPrivate.checked ? this.#students(row) : ""));
    const mayExtend = open && Boolean(closes_at);
    refill(this.#body, [players, students, mayExtend], () =>
      players.map((row, index) => this.#row(row, students[index], mayExtend)),
    );
  }

  /**
   * @param {HandInRow} row
   * @param {string} student
   * @param {boolean} mayExtend
   */
  #row(row, student, mayExtend) {
    const { name, latest, playing } = row;
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, h("bdi", {}, plain(name))),
      h("td", { class: "student" }, student),
      h("td", {}, latest ? versionBadge(latest.state) : t("handed in|nothing")),
      h("td", { class: "number" }, playing ? t("version {version}", { version: playing }) : "–"),
      h("td", {}, latest && dayAndTime(latest.handed_in)),
      h("td", { class: "notes" }, notesOf(row)),
      h(
        "td",
        { class: "actions" },
        rowButton(t("Details"), name, () => this.#showDetails(row)),
        mayExtend && rowButton(t("Extend"), name, () => this.#extend(row)),
      ),
    );
  }

  /** @param {HandInRow} row */
  #showDetails({ seat, name }) {
    const closed = new AbortController();
    const contest = this.#contest.info;
    if (!contest) return;
    const part = new HandIn(contest, seat, organiserToken.get(), { signal: closed.signal, forOrganiser: true });
    const element = dialog(t("Hand-ins of {name}", { name: plain(name) }), part.element);
    element.classList.add("wide");
    element.addEventListener("close", () => closed.abort());
  }

  #changeClosing() {
    const time = timeControl(
      t("Hand-ins close at"),
      t("The final then plays itself. Leave it empty to start it yourself."),
    );
    time.write(this.#overview?.closes_at);
    const send = async () => {
      await order("PATCH /v1/contests/{id}", { id: this.#contest.id }, { closes_at: time.read() });
      await this.#refresh();
    };
    ask(t("Closing time"), t("Save"), send, time.element);
  }

  /** @param {HandInRow} row */
  #extend({ seat, name, extended_until }) {
    const hint = t("The final waits until then. Leave it empty to take an extension back.");
    const time = timeControl(t("May hand in until"), hint);
    time.write(extended_until ?? this.#overview?.closes_at);
    const player = { id: this.#contest.id, seat };
    const send = async () => {
      const until = time.read();
      if (until) await order("PUT /v1/contests/{id}/players/{seat}/extension", player, { until });
      else await order("DELETE /v1/contests/{id}/players/{seat}/extension", player);
      await this.#refresh();
    };
    ask(t("More time for {name}", { name: plain(name) }), t("Save"), send, time.element);
  }

  /** @param {File} file */
  async #importAll(file) {
    const { submissions } = await order("POST /v1/contests/{id}/code", { id: this.#contest.id }, file);
    const changed = submissions.filter((submission) => submission.changed).length;
    const notes = h("ul", { class: "file-notes" });
    for (const { title, problem, note } of submissions) {
      const message = withLocalTimes(problem ?? note ?? "");
      if (message)
        notes.append(h("li", {}, ...tParts("{label}: {message}", { label: h("bdi", {}, plain(title)), message })));
    }
    const versions = t(["{count} new version", "{count} new versions"], { count: changed });
    const taken = t(["{versions}, from {count} submission.", "{versions}, from {count} submissions."], {
      versions,
      count: submissions.length,
    });
    const summary = h("p", {}, sentences(taken, t("The table shows how the checks go.")));
    dialog(t("Imported"), summary, notes).classList.add("wide");
    await this.#refresh();
  }
}
