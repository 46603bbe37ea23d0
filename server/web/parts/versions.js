// Her versions: comparing any two of them, and going back to an older one.
import { call, fetchFile } from "../lib/api.js";
import { h, refill, scrollingTable } from "../lib/dom.js";
import { dayAndTime, meanScore, plain, whole } from "../lib/format.js";
import { ask, attempt, dialog, field, form, problemBox, save } from "../lib/forms.js";
import { t } from "../lib/locale.js";
import { TryResult } from "./try-result.js";

/** @import { Version } from "#api" */
/** @import { Entrant } from "./try-result.js" */

/**
 * @param {Entrant} entrant
 * @param {number} version
 */
export function fetchCode({ id, seat, token }, version) {
  return fetchFile("GET /v1/contests/{id}/players/{seat}/code/{version}", { id, seat, version }, { token });
}

/** @param {Version["state"]} state */
export function versionBadge(state) {
  const words = { checking: t("a version|checking"), ready: t("a version|ready"), failed: t("a version|failed") };
  return h("span", { class: "badge", "data-state": state }, words[state]);
}

export class Versions {
  element = h("div", { class: "stack versions" });
  #problem = problemBox();
  #entrant;
  #onHandIn;

  /**
   * @param {Entrant} entrant
   * @param {() => unknown} onHandIn
   */
  constructor(entrant, onHandIn) {
    this.#entrant = entrant;
    this.#onHandIn = onHandIn;
  }

  /**
   * @param {Version[]} versions Newest first.
   * @param {number | null | undefined} playing
   * @param {boolean} isOpen Whether hand-ins are.
   */
  update(versions, playing, isOpen) {
    refill(this.element, [versions, playing, isOpen], () => {
      if (!versions.length) return [];
      const usable = versions.filter(({ state, bytes }) => isOpen && state === "ready" && bytes > 0);
      const rows = versions.map((row) => this.#row(row, usable.includes(row) && row.version !== playing));
      const headings = [`#${t("Version")}`, t("State"), `#${t("Mean points")}`, `#${t("Leagues")}`, t("Handed in"), ""];
      const compare = h("button", { class: "small", onclick: () => this.#compare(usable) }, t("Compare two…"));
      const table = scrollingTable(headings, h("tbody", {}, ...rows));
      table.classList.add("with-notes");
      return [
        h("div", { class: "buttons" }, h("h3", {}, t("Versions")), usable.length > 1 && compare),
        this.#problem,
        table,
      ];
    });
  }

  /**
   * @param {Version} row
   * @param {boolean} mayGoBack
   */
  #row({ version, state, score, leagues, handed_in, filename }, mayGoBack) {
    const download = attempt(this.#problem, async () => save(filename, await fetchCode(this.#entrant, version)));
    const goBack = {
      class: "small",
      "aria-label": t("Go back to version {version}", { version }),
      onclick: () => this.#askToGoBack(version),
    };
    return h(
      "tr",
      {},
      h("td", { class: "number", "data-label": t("Version") }, version),
      h("td", {}, versionBadge(state)),
      h("td", { class: "number", "data-label": t("Mean points") }, typeof score === "number" ? meanScore(score) : "–"),
      h("td", { class: "number", "data-label": t("Leagues") }, whole(leagues)),
      h("td", { class: "time" }, dayAndTime(handed_in)),
      h(
        "td",
        {},
        h("button", { class: "small download", title: plain(filename), onclick: download }, t("a button|Code")),
        " ",
        mayGoBack && h("button", goBack, t("Go back…")),
      ),
    );
  }

  /** @param {number} version */
  #askToGoBack(version) {
    const { id, seat, token } = this.#entrant;
    const goBack = async () => {
      await call("POST /v1/contests/{id}/players/{seat}/code/{version}/again", { id, seat, version }, { token });
      await this.#onHandIn();
    };
    const effect = t("Its code is handed in again, and plays once it has been checked. Your other versions are kept.");
    ask(t("Go back to version {version}?", { version }), t("Hand it in again"), goBack, h("p", {}, effect));
  }

  /** @param {Version[]} versions At least two, newest first. */
  #compare(versions) {
    const older = choiceOf(versions, versions[1]);
    const newer = choiceOf(versions, versions[0]);
    const begin = () => result.compare({ old: Number(older.value), new: Number(newer.value) });
    const fields = h("div", { class: "fields" }, field(t("Old version"), older), field(t("New version"), newer));
    const method = t(
      "Each plays the same leagues against built-in bots, never against the other. It ends when the answer is clear.",
    );
    const question = form(t("a button|Compare"), begin, h("p", { class: "hint" }, method), fields);
    const element = dialog(t("Compare two versions"), question);
    const result = new TryResult(this.#entrant, element);
    element.classList.add("wide");
    question.after(result.element);
  }
}

/**
 * @param {Version[]} versions
 * @param {Version} chosen
 */
function choiceOf(versions, chosen) {
  const options = versions.map(({ version, handed_in }) => {
    const label = t("Version {version}, of {time}", { version, time: dayAndTime(handed_in) });
    return h("option", { value: version, selected: version === chosen.version }, label);
  });
  return h("select", {}, ...options);
}
