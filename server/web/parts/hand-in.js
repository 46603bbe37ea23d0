// Where a student hands in her bot, and sees what came of it.
import { call, fetchFile, poll } from "../lib/api.js";
import { fill, h, refill, scrollingTable, setText } from "../lib/dom.js";
import { SavedDraft } from "../lib/drafts.js";
import { dayAndTime, duration, plain, whole } from "../lib/format.js";
import { attempt, dialog, fileButton, problemBox } from "../lib/forms.js";
import { sentences, t } from "../lib/locale.js";
import { Editor, isEditable } from "./editor.js";
import { RunnersNote } from "./runners.js";
import { starters } from "./starters.js";
import { reportOf } from "./try-result.js";
import { Versions, fetchCode, versionBadge } from "./versions.js";

/** @import { ContestInfo, HandInLeague, Version } from "#api" */

const REFRESH_MS = 2000;

/** @param {HandInLeague} league */
export function troubleIn({ heat, problem }) {
  return heat
    ? t("In heat {heat}: {problem}", { heat, problem: problem ?? "" })
    : t("On the ladder: {problem}", { problem: problem ?? "" });
}

/** @param {number} ms What a bot adds to the final. */
export function slowness(ms) {
  return t("It is slow, and adds up to {time} to the final.", { time: duration(ms) });
}

export class HandIn {
  /** @type {number | null | undefined} The version that plays. */
  playing;
  #deadline = h("p", { class: "hint" });
  #latest = h("div", { class: "latest", role: "status" });
  #problem = problemBox();
  #warnings = h("div", { class: "stack" });
  #leagues = h("div");
  #runners;
  #versions;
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
    this.#runners = forOrganiser ? null : new RunnersNote();
    this.#versions = new Versions({ id, seat, token }, () => this.#refresh().catch(() => {}));
    const upload = fileButton(t("Choose a file or a zip…"), this.#problem, (file) => this.#send(file.name, file));
    upload.classList.add("primary");
    const type = h("button", { onclick: attempt(this.#problem, () => this.#edit()) }, t("Type it in Python…"));
    this.#sending = h(
      "div",
      { class: "stack", hidden: true },
      h("div", { class: "buttons" }, upload, type),
      !forOrganiser &&
        h(
          "details",
          {},
          h("summary", {}, t("Starters: change one function, zip the folder")),
          starters(id, token ?? undefined),
        ),
      this.#runners?.element,
    );
    this.element = h(
      "div",
      { class: "stack hand-in" },
      !forOrganiser && h("h3", {}, t("Hand in your bot")),
      this.#deadline,
      this.#sending,
      this.#problem,
      this.#latest,
      this.#warnings,
      this.#leagues,
      this.#versions.element,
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

  #fetchHistory() {
    return call("GET /v1/contests/{id}/players/{seat}/hand-ins", this.#player, { token: this.#token });
  }

  #fetchLatest() {
    return call("GET /v1/contests/{id}/players/{seat}/code", this.#player, { token: this.#token });
  }

  async #edit() {
    const entrant = { ...this.#player, token: this.#token };
    // She may have handed in from the command line a moment ago.
    const newest = (await this.#fetchHistory()).versions.length ? await this.#fetchLatest() : undefined;
    const own = newest && isEditable(newest) ? newest : null;
    const file = await (own ? fetchCode(entrant, own.version) : fetchFile("GET /v1/starters/python/bot.py"));
    const filename = own?.filename ?? "bot.py";
    const handIn = (/** @type {string} */ code) => this.#send(filename, new Blob([code]));
    new Editor({ entrant, saved: this.#draft, newest, filename, code: await file.text(), handIn }).open();
  }

  async #refresh() {
    const { open, closes_at, playing, versions, leagues } = await this.#fetchHistory();
    this.#sending.hidden = !open && !this.#ignoresDeadline;
    if (open) await this.#runners?.refresh();
    const rule = closes_at
      ? t("Hand in as often as you like, until {time}. The last version that is ready plays.", {
          time: dayAndTime(closes_at),
        })
      : t("Hand in as often as you like, until the final starts. The last version that is ready plays.");
    setText(this.#deadline, open ? rule : t("Hand-ins are closed."));
    const troubled = leagues.find(({ version, problem }) => version === playing && problem);
    const addsMs = versions.find(({ version }) => version === playing)?.adds_to_final_ms;
    const warnings = [troubled && troubleIn(troubled), addsMs && slowness(addsMs)].filter(Boolean);
    refill(this.#warnings, warnings, () => warnings.map((warning) => h("p", { class: "trouble" }, warning)));
    refill(this.#leagues, leagues, () => [leagues.length > 0 && this.#leagueTable(leagues)]);
    this.#versions.update(versions, playing, !this.#sending.hidden);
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
    if (!newest) return fill(this.#latest, h("p", {}, t("Nothing has been handed in.")));
    // The report may be of a still newer version, so the title is made from it too.
    const latest = await this.#fetchLatest();
    const { version, filename, state, playing } = latest;
    const plays = playing
      ? t("Version {version} plays.", { version: playing })
      : state === "failed" && t("No version plays yet.");
    const title = h(
      "p",
      {},
      versionBadge(state),
      " ",
      sentences(t("Version {version}, {filename}.", { version, filename: plain(filename) }), plays),
    );
    fill(this.#latest, title, ...reportOf(latest), this.#startChoice(latest));
    this.#latest.dataset.shown = key;
  }

  /** @param {Version} version */
  #startChoice({ filename, start, other_starts = [] }) {
    if (!other_starts.length || this.#sending.hidden) {
      return start && start !== filename ? h("p", {}, t("{file} is started.", { file: plain(start) })) : null;
    }
    const buttons = other_starts.map((file) => {
      const onclick = attempt(this.#problem, () => this.#chooseStart(file));
      return h("button", { class: "small start-file", onclick }, t("Start {file}", { file: plain(file) }));
    });
    const text = start
      ? t("{file} is started. If your bot is another file:", { file: plain(start) })
      : t("Which file is your bot?");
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
    const headings = [t("Replay"), `#${t("Version")}`, `#${t("Points")}`, "", t("Problem")];
    const table = scrollingTable(headings, h("tbody", {}, ...rows));
    return h("div", { class: "stack with-notes" }, h("h3", {}, t("Leagues")), table);
  }

  /** @param {HandInLeague} league */
  #leagueRow({ id, heat, version, score, problem }) {
    const onclick = attempt(this.#problem, () => this.#showOutput(id));
    const href = `/leagues/${id}/replay?entrant=${this.#player.seat}`;
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, h("a", { href }, heat ? t("Heat {heat}", { heat }) : t("Ladder"))),
      h("td", { class: "number", "data-label": t("Version") }, version),
      h("td", { class: "number", "data-label": t("Points") }, whole(score)),
      h("td", {}, h("button", { class: "small", onclick }, t("Output"))),
      h("td", { class: "notes" }, problem),
    );
  }

  /** @param {string} league */
  async #showOutput(league) {
    const params = { ...this.#player, league };
    const report = await call("GET /v1/contests/{id}/players/{seat}/logs/{league}", params, { token: this.#token });
    const quiet = !report.log && h("p", {}, t("It printed nothing."));
    dialog(t("Your bot in {league}", { league }), ...reportOf(report), quiet).classList.add("wide");
  }
}
