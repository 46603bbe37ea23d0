// Where a student hands in her bot, and sees what came of it.
import { call, fetchFile, poll } from "../lib/api.js";
import { fill, h, refill, scrollingTable, setText } from "../lib/dom.js";
import { SavedDraft } from "../lib/drafts.js";
import { dayAndTime, duration, meanScore, plain, whole } from "../lib/format.js";
import { attempt, dialog, fileButton, problemBox, save } from "../lib/forms.js";
import { isEditable, openEditor } from "./editor.js";
import { runnersNote } from "./runners.js";
import { starters } from "./starters.js";

/** @import { BotReport, ContestInfo, HandInLeague, Version } from "#api" */

const REFRESH_MS = 2000;

/** @param {Version["state"]} state */
export function versionBadge(state) {
  return h("span", { class: "badge", "data-state": state }, state);
}

/** @param {HandInLeague} league */
export function troubleIn({ heat, problem }) {
  return `${heat ? `In heat ${heat}` : "On the ladder"}: ${problem}`;
}

/** @param {number} ms What a bot adds to the final. */
export function slowness(ms) {
  return `It is slow, and adds ${duration(ms)} to the final.`;
}

/** @param {Partial<BotReport>} report */
function reportOf({ problem, log }) {
  return [problem && h("p", { class: "trouble" }, problem), log && h("pre", { class: "output", tabindex: 0 }, log)];
}

export class HandIn {
  /** @type {number | null | undefined} The version that plays. */
  playing;
  #deadline = h("p", { class: "hint" });
  #latest = h("div", { class: "latest", role: "status" });
  #problem = problemBox();
  #warnings = h("div", { class: "stack" });
  #leagues = h("div");
  #versions = h("div");
  #ignoresDeadline;
  #sending;
  #draft;
  #player;
  #token;
  #onChange;

  /**
   * It keeps itself up to date.
   * @param {Pick<ContestInfo, "id" | "uid" | "state">} contest
   * @param {number} seat
   * @param {string | null} token Hers, or the organiser's.
   * @param {{ signal?: AbortSignal, forOrganiser?: boolean, onChange?: () => void }} [options] `onChange` is called
   *   when another version plays.
   */
  constructor({ id, uid, state }, seat, token, { signal, forOrganiser = false, onChange } = {}) {
    // Until the final starts, the organiser may hand in even after the deadline.
    this.#ignoresDeadline = forOrganiser && state === "waiting";
    this.#draft = new SavedDraft(uid, seat);
    this.#player = { id, seat };
    this.#token = token;
    this.#onChange = onChange;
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
          starters(id, token ?? undefined),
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
      this.#warnings,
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
    const params = { ...this.#player, filename };
    await call("PUT /v1/contests/{id}/players/{seat}/code", params, { token: this.#token, body });
    await this.#refresh().catch(() => {});
  }

  /** @param {Version} version */
  #fetchCode({ version }) {
    const params = { ...this.#player, version };
    return fetchFile("GET /v1/contests/{id}/players/{seat}/code/{version}", params, { token: this.#token });
  }

  #fetchHistory() {
    return call("GET /v1/contests/{id}/players/{seat}/hand-ins", this.#player, { token: this.#token });
  }

  async #edit() {
    // She may have handed in from the command line a moment ago.
    const newest = (await this.#fetchHistory()).versions.at(0);
    const own = newest && isEditable(newest) ? newest : null;
    const file = await (own ? this.#fetchCode(own) : fetchFile("GET /v1/starters/python/bot.py"));
    openEditor({
      saved: this.#draft,
      newest,
      code: await file.text(),
      handIn: (code) => this.#send(own?.filename ?? "bot.py", new Blob([code])),
    });
  }

  async #refresh() {
    const { open, closes_at, playing, versions, leagues } = await this.#fetchHistory();
    this.#sending.hidden = !open && !this.#ignoresDeadline;
    const until = closes_at ? `until ${dayAndTime(closes_at)}` : "until the final starts";
    const rule = `Hand in as often as you like, ${until}. The last version that is ready plays.`;
    setText(this.#deadline, open ? rule : "Hand-ins are closed.");
    const troubled = leagues.find(({ version, problem }) => version === playing && problem);
    const addsMs = versions.find(({ version }) => version === playing)?.adds_to_final_ms;
    const warnings = [troubled && troubleIn(troubled), addsMs && slowness(addsMs)].filter(Boolean);
    refill(this.#warnings, warnings, () => warnings.map((warning) => h("p", { class: "trouble" }, warning)));
    refill(this.#leagues, leagues, () => [leagues.length > 0 && this.#leagueTable(leagues)]);
    refill(this.#versions, versions, () => [versions.length > 0 && this.#versionTable(versions)]);
    if (this.playing !== playing) {
      this.playing = playing;
      this.#onChange?.();
    }
    await this.#showLatest(versions.at(0));
  }

  /** @param {Version | undefined} newest */
  async #showLatest(newest) {
    const key = JSON.stringify([newest?.version, newest?.state, this.playing, this.#sending.hidden]);
    if (this.#latest.dataset.shown === key) return;
    if (!newest) return fill(this.#latest, h("p", {}, "Nothing has been handed in."));
    // The report may be of a still newer version, so the title is made from it too.
    const latest = await call("GET /v1/contests/{id}/players/{seat}/code", this.#player, { token: this.#token });
    const { version, filename, state, playing } = latest;
    const plays = playing ? `Version ${playing} plays.` : state === "failed" && "No version plays yet.";
    const title = h("p", {}, versionBadge(state), ` Version ${version}, ${plain(filename)}. `, plays);
    fill(this.#latest, title, ...reportOf(latest), this.#startChoice(latest));
    this.#latest.dataset.shown = key;
  }

  /** @param {Version} version */
  #startChoice({ filename, start, other_starts = [] }) {
    if (!other_starts.length || this.#sending.hidden) {
      return start && start !== filename ? h("p", {}, `${plain(start)} is started.`) : null;
    }
    const buttons = other_starts.map((file) => {
      const onclick = attempt(this.#problem, () => this.#chooseStart(file));
      return h("button", { class: "small start-file", onclick }, `Start ${plain(file)}`);
    });
    const text = start ? `${plain(start)} is started. If your bot is another file:` : "Which file is your bot?";
    return h("p", { class: "buttons" }, h("span", {}, text), ...buttons);
  }

  /** @param {string} start */
  async #chooseStart(start) {
    await call("PUT /v1/contests/{id}/players/{seat}/start", this.#player, { token: this.#token, body: { start } });
    await this.#refresh().catch(() => {});
  }

  /** @param {HandInLeague[]} leagues */
  #leagueTable(leagues) {
    const rows = leagues.map((league) => this.#leagueRow(league));
    const table = listing("Leagues", ["Replay", "#Version", "#Points", "", "Problem"], rows);
    table.classList.add("with-notes");
    return table;
  }

  /** @param {HandInLeague} league */
  #leagueRow({ id, heat, version, score, problem }) {
    const onclick = attempt(this.#problem, () => this.#showOutput(id));
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, h("a", { href: `/leagues/${id}/replay` }, heat ? `Heat ${heat}` : "Ladder")),
      h("td", { class: "number", "data-label": "Version" }, version),
      h("td", { class: "number", "data-label": "Points" }, whole(score)),
      h("td", {}, h("button", { class: "small", onclick }, "Output")),
      h("td", { class: "notes" }, problem),
    );
  }

  /** @param {string} league */
  async #showOutput(league) {
    const params = { ...this.#player, league };
    const report = await call("GET /v1/contests/{id}/players/{seat}/logs/{league}", params, { token: this.#token });
    const quiet = !report.log && h("p", {}, "It wrote nothing to stderr.");
    dialog(`Your bot in ${league}`, ...reportOf(report), quiet).classList.add("wide");
  }

  /** @param {Version[]} versions */
  #versionTable(versions) {
    const rows = versions.map((version) => this.#versionRow(version));
    return listing("Versions", ["#Version", "State", "#Mean points", "#Leagues", "Handed in", ""], rows);
  }

  /** @param {Version} version */
  #versionRow(version) {
    const onclick = attempt(this.#problem, async () => save(version.filename, await this.#fetchCode(version)));
    return h(
      "tr",
      {},
      h("td", { class: "number" }, version.version),
      h("td", {}, versionBadge(version.state)),
      h("td", { class: "number" }, typeof version.score === "number" ? meanScore(version.score) : "–"),
      h("td", { class: "number" }, whole(version.leagues)),
      h("td", {}, dayAndTime(version.handed_in)),
      h("td", {}, h("button", { class: "small download", title: plain(version.filename), onclick }, "Code")),
    );
  }
}

/**
 * @param {string} title
 * @param {string[]} headings
 * @param {HTMLElement[]} rows
 */
function listing(title, headings, rows) {
  const body = scrollingTable(headings, h("tbody", {}, ...rows));
  return h("div", { class: "stack" }, h("h3", {}, title), body);
}
