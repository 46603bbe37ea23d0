// Where a student hands in her bot, and sees what came of it.
import { call, fetchFile, poll } from "../lib/api.js";
import { contestRoute } from "../lib/contests.js";
import { fill, h, refill, table } from "../lib/dom.js";
import { dayAndTime, meanScore, plain, whole } from "../lib/format.js";
import { ask, attempt, dialog, field, fileButton, problemBox, save } from "../lib/forms.js";
import { runnersNote } from "./runners.js";
import { starters } from "./starters.js";

/**
 * @typedef {object} Version
 * @property {number} version
 * @property {string} filename
 * @property {string} handed_in
 * @property {"checking" | "ready" | "failed"} state
 * @property {string | null} problem
 * @property {number} leagues How many it has played on the ladder.
 * @property {number | null} score Its mean points in those.
 */
/** @typedef {{ id: string, heat: number | null, version: number, score: number, problem: string | null }} Played */
/**
 * @typedef {object} History
 * @property {boolean} open
 * @property {string | null} closes_at
 * @property {number | null} playing
 * @property {Version[]} versions Newest first, as are the leagues.
 * @property {Played[]} leagues
 */
/** @typedef {{ problem: string | null, log: string }} Report */

const REFRESH_MS = 2000;

/** @param {Version["state"]} state */
export function versionBadge(state) {
  return h("span", { class: "badge", "data-state": state }, state);
}

/** @param {Report} report */
function reportOf({ problem, log }) {
  return [problem && h("p", { class: "trouble" }, problem), log && h("pre", { class: "output", tabindex: 0 }, log)];
}

export class HandIn {
  #deadline = h("p", { class: "hint" });
  #latest = h("div", { class: "latest", role: "status" });
  #problem = problemBox();
  #leagues = h("div");
  #versions = h("div");
  /** @type {Version | undefined} */
  #newest;
  /** What she last typed, so that closing the editor loses nothing. */
  #draft = "";
  #ignoresDeadline;
  #sending;
  #route;
  #token;

  /**
   * It keeps itself up to date.
   * @param {string} contest
   * @param {number} seat
   * @param {string | null} token Hers, or the organiser's.
   * @param {{ signal?: AbortSignal, forOrganiser?: boolean, isWaiting?: boolean }} [options] While the contest
   *   `isWaiting`, the organiser may hand in even after the deadline.
   */
  constructor(contest, seat, token, { signal, forOrganiser = false, isWaiting = false } = {}) {
    this.#ignoresDeadline = forOrganiser && isWaiting;
    this.#route = `${contestRoute(contest)}/players/${seat}`;
    this.#token = token;
    const upload = fileButton("Choose a file or a zip…", this.#problem, (file) => this.#send(file.name, file));
    upload.classList.add("primary");
    const type = h("button", { onclick: attempt(this.#problem, () => this.#edit()) }, "Type it in Python…");
    this.#sending = h(
      "div",
      { class: "stack", hidden: true },
      h("div", { class: "buttons" }, upload, type),
      !forOrganiser &&
        h(
          "details",
          {},
          h("summary", {}, "Starters: change one function, zip the folder"),
          starters(contest, token ?? undefined),
        ),
      !forOrganiser && runnersNote(signal),
    );
    this.element = h(
      "div",
      { class: "stack hand-in" },
      !forOrganiser && h("h3", {}, "Hand in your bot"),
      this.#deadline,
      this.#sending,
      this.#problem,
      this.#latest,
      this.#leagues,
      this.#versions,
    );
    // The page around it says when the server is away.
    poll(REFRESH_MS, () => this.#refresh().catch(() => {}), signal);
  }

  /**
   * @param {string} filename
   * @param {Blob} body
   */
  async #send(filename, body) {
    await call("PUT", `${this.#route}/code?filename=${encodeURIComponent(filename)}`, { token: this.#token, body });
    await this.#refresh().catch(() => {});
  }

  /** @param {Version} version */
  #fetchCode({ version }) {
    return fetchFile("GET", `${this.#route}/code/${version}`, { token: this.#token });
  }

  async #edit() {
    const own = this.#newest?.filename.endsWith(".py") ? this.#newest : null;
    const begin = () => (own ? this.#fetchCode(own) : fetchFile("GET", "/v1/starters/python/bot.py"));
    const box = h("textarea", { class: "editor", rows: 18, wrap: "off", spellcheck: "false", autocapitalize: "off" });
    box.value = this.#draft || (await (await begin()).text());
    box.addEventListener("input", () => (this.#draft = box.value));
    const send = async () => {
      await this.#send(own?.filename ?? "bot.py", new Blob([box.value]));
      this.#draft = "";
    };
    ask("Your bot", "Hand in", send, field("Python code", box));
    box.closest("dialog")?.classList.add("wide");
  }

  async #refresh() {
    /** @type {History} */
    const history = await call("GET", `${this.#route}/hand-ins`, { token: this.#token });
    const { open, closes_at, playing, versions, leagues } = history;
    this.#newest = versions[0];
    this.#sending.hidden = !open && !this.#ignoresDeadline;
    const until = closes_at ? `until ${dayAndTime(closes_at)}` : "until the final starts";
    const rule = `Hand in as often as you like, ${until}. The last version that is ready plays.`;
    refill(this.#deadline, [open, until], () => [open ? rule : "Hand-ins are closed."]);
    refill(this.#leagues, leagues, () => [leagues.length > 0 && this.#leagueTable(leagues)]);
    refill(this.#versions, versions, () => [versions.length > 0 && this.#versionTable(versions)]);
    await this.#showLatest(playing);
  }

  /** @param {number | null} playing */
  async #showLatest(playing) {
    const newest = this.#newest;
    const key = JSON.stringify([newest?.version, newest?.state, playing]);
    if (this.#latest.dataset.shown === key) return;
    if (!newest) return fill(this.#latest, h("p", {}, "Nothing has been handed in."));
    /** @type {Report} */
    const report = await call("GET", `${this.#route}/code`, { token: this.#token });
    const plays = playing ? `Version ${playing} plays.` : newest.state === "failed" && "No version plays yet.";
    const title = h("p", {}, versionBadge(newest.state), ` Version ${newest.version}, ${plain(newest.filename)}. `);
    if (plays) title.append(plays);
    fill(this.#latest, title, ...reportOf(report));
    this.#latest.dataset.shown = key;
  }

  /** @param {Played[]} leagues */
  #leagueTable(leagues) {
    const row = (/** @type {Played} */ { id, heat, version, score, problem }) => {
      const showOutput = async () => {
        /** @type {Report} */
        const report = await call("GET", `${this.#route}/logs/${id}`, { token: this.#token });
        const quiet = !report.log && h("p", {}, "It wrote nothing to stderr.");
        dialog(`Your bot in ${id}`, ...reportOf(report), quiet).classList.add("wide");
      };
      return h(
        "tr",
        {},
        h("th", { scope: "row" }, h("a", { href: `/leagues/${id}/replay` }, heat ? `Heat ${heat}` : "Ladder")),
        h("td", { class: "number" }, version),
        h("td", { class: "number" }, whole(score)),
        h("td", {}, h("button", { class: "small", onclick: attempt(this.#problem, showOutput) }, "Output")),
        h("td", { class: "notes" }, problem),
      );
    };
    return listing("Leagues", ["Replay", "#Version", "#Points", "", "Problem"], leagues.map(row));
  }

  /** @param {Version[]} versions */
  #versionTable(versions) {
    const row = (/** @type {Version} */ version) => {
      const download = async () => save(version.filename, await this.#fetchCode(version));
      const onclick = attempt(this.#problem, download);
      return h(
        "tr",
        {},
        h("td", { class: "number" }, version.version),
        h("td", {}, versionBadge(version.state)),
        h("td", { class: "number" }, version.score === null ? "–" : meanScore(version.score)),
        h("td", { class: "number" }, whole(version.leagues)),
        h("td", {}, dayAndTime(version.handed_in)),
        h("td", {}, h("button", { class: "small download", title: plain(version.filename), onclick }, "Code")),
      );
    };
    const headings = ["#Version", "State", "#Mean points", "#Leagues", "Handed in", ""];
    return listing("Versions", headings, versions.map(row));
  }
}

/**
 * @param {string} title
 * @param {string[]} headings
 * @param {HTMLElement[]} rows
 */
function listing(title, headings, rows) {
  const body = h("div", { class: "scroller", tabindex: 0 }, table(headings, h("tbody", {}, ...rows)));
  return h("div", { class: "stack" }, h("h3", {}, title), body);
}
