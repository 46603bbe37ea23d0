// A try of typed code, or a comparison of two versions, while the runners play it.
import { ApiError, call, fetchFile, messageOf, sleep } from "../lib/api.js";
import { fill, h, refill, setText } from "../lib/dom.js";
import { meanScore } from "../lib/format.js";
import { attempt, problemBox, save } from "../lib/forms.js";
import { sentences, t } from "../lib/locale.js";

/** @import { BotReport, Comparison, TryInfo } from "#api" */

/** @typedef {{ id: string, seat: number, token: string | null }} Entrant The token is hers, or an organiser's. */

/** She waits for the first league. The verdict takes longer, and can be asked for less often. */
const FIRST_REFRESH_MS = 200;
const LATER_REFRESH_MS = 1000;

/** @param {Partial<BotReport>} report */
export function reportOf({ problem, log }) {
  return [problem && h("p", { class: "trouble" }, problem), log && h("pre", { class: "output", tabindex: 0 }, log)];
}

export class TryResult {
  #score = h("p", { class: "first-league" });
  #verdict = h("p", { class: "verdict" });
  #progress = h("p", { class: "hint" });
  #output = h("div", { class: "stack" });
  element = h(
    "div",
    { class: "stack try" },
    h("div", { class: "stack", role: "status" }, this.#score, this.#verdict),
    this.#progress,
    this.#output,
  );
  /** The try that is shown. */
  #uid = "";
  #entrant;

  /**
   * @param {Entrant} entrant
   * @param {HTMLDialogElement} dialog Closing it ends the try, which nobody could see any more.
   */
  constructor(entrant, dialog) {
    this.#entrant = entrant;
    dialog.addEventListener("close", () => this.#end());
  }

  /**
   * @param {string} filename
   * @param {string} code
   * @param {(report: BotReport) => void} onOutput
   */
  async tryCode(filename, code, onOutput) {
    const { id, seat, token } = this.#entrant;
    const options = { token, body: new Blob([code]) };
    this.#follow(await call("POST /v1/contests/{id}/players/{seat}/tries", { id, seat, filename }, options), onOutput);
  }

  /** @param {{ old: number, new: number }} versions */
  async compare(versions) {
    const { id, seat, token } = this.#entrant;
    this.#follow(
      await call("POST /v1/contests/{id}/players/{seat}/comparisons", { id, seat }, { token, body: versions }),
    );
  }

  #end() {
    const { id, seat, token } = this.#entrant;
    const uid = this.#uid;
    this.#uid = "";
    // If this fails, the try only plays on until its time is up.
    if (uid)
      call("POST /v1/contests/{id}/players/{seat}/tries/{uid}/stop", { id, seat, uid }, { token }).catch(() => {});
  }

  /**
   * @param {TryInfo} info
   * @param {(report: BotReport) => void} [onOutput]
   */
  async #follow(info, onOutput) {
    const { id, seat, token } = this.#entrant;
    const { uid } = info;
    const params = { id, seat, uid };
    let hasOutput = false;
    this.#uid = uid;
    fill(this.#output);
    this.#show(info);
    while (info.state !== "done") {
      await sleep(typeof info.first?.old_points === "number" ? LATER_REFRESH_MS : FIRST_REFRESH_MS);
      if (this.#uid !== uid) return;
      try {
        const newer = await call("GET /v1/contests/{id}/players/{seat}/tries/{uid}", params, { token });
        const route = "GET /v1/contests/{id}/players/{seat}/tries/{uid}/output";
        const report = newer.first && !hasOutput ? await call(route, params, { token }) : null;
        if (this.#uid !== uid) return;
        info = newer;
        this.#show(info);
        if (!report) continue;
        hasOutput = true;
        fill(this.#output, this.#replayButtons(info, report), ...reportOf(report));
        onOutput?.(report);
      } catch (error) {
        if (this.#uid !== uid) return;
        setText(this.#progress, messageOf(error));
        if (!(error instanceof ApiError && error.retry)) return;
      }
    }
    this.#uid = "";
  }

  /** @param {TryInfo} info */
  #show(info) {
    const { comparison, state } = info;
    const names = namesIn(info);
    // A verdict is worth a word at once. That there is none yet is not, since more leagues are on their way.
    const hasVerdict = comparison && (comparison.verdict !== "unclear" || state === "done");
    this.element.dataset.state = state;
    this.#verdict.dataset.verdict = comparison?.verdict ?? "";
    setText(this.#score, info.new ? "" : firstLeague(info));
    refill(this.#verdict, hasVerdict && comparison, () => [hasVerdict && verdictOf(comparison, names)]);
    setText(this.#progress, sentences(comparison && meansOf(comparison, names), progressOf(info)));
  }

  /**
   * @param {TryInfo} info
   * @param {BotReport} report
   */
  #replayButtons({ uid, first, new: version }, { lost_rounds: lost = [] }) {
    if (!first?.rounds) return null;
    const { id, seat, token } = this.#entrant;
    const href = `/contests/${id}/players/${seat}/tries/${uid}?round=${lost[0] ?? 1}`;
    const label = version ? t("Replay a league of version {version}", { version }) : t("a button|Replay");
    const problem = problemBox();
    const route = "GET /v1/contests/{id}/players/{seat}/tries/{uid}/record";
    const onclick = attempt(problem, async () =>
      save("try.jsonl", await fetchFile(route, { id, seat, uid }, { token })),
    );
    return h(
      "div",
      { class: "buttons" },
      h("a", { class: "button small", href, target: "_blank" }, label),
      h("button", { class: "small download", onclick }, t("a button|Record")),
      problem,
    );
  }
}

/** @param {TryInfo} info */
function namesIn({ old, new: version }) {
  return {
    old: t("version {version}", { version: old ?? 0 }),
    new: version ? t("Version {version}", { version }) : t("This code"),
  };
}

/** @param {TryInfo} info */
function firstLeague({ first, old }) {
  if (!first) return "";
  const { rounds, points, rank, seats, old_points, ready } = first;
  if (!ready) return t("This code does not work yet.");
  return sentences(
    t(["It scored {count} point in {rounds} rounds.", "It scored {count} points in {rounds} rounds."], {
      count: points,
      rounds,
    }),
    typeof rank === "number" && t("That is rank {rank} of {seats}.", { rank, seats }),
    typeof old_points === "number" &&
      t("Version {version} scored {points} in its place.", { version: old ?? 0, points: old_points }),
  );
}

/**
 * @param {Comparison} comparison
 * @param {{ old: string, new: string }} names
 */
function verdictOf({ verdict, difference, interval }, names) {
  if (!interval) return t("It is unclear which is better. Too few leagues were played to tell.");
  const largest = Math.max(...interval.map(Math.abs));
  if (largest === 0) return t("The two scored the same in every league.");
  const values = { ...names, points: meanScore(verdict === "unclear" ? largest : Math.abs(difference)) };
  const [low, high] = interval.map(meanScore);
  return sentences(
    verdict === "better" && t("{new} is better than {old}, by {points} points a league.", values),
    verdict === "worse" && t("{new} is worse than {old}, by {points} points a league.", values),
    verdict === "unclear" &&
      t("It is unclear which is better. Any difference is at most {points} points a league.", values),
    t("The 95% interval of the difference is from {low} to {high}.", { low, high }),
  );
}

/**
 * @param {Comparison} comparison
 * @param {{ old: string, new: string }} names
 */
function meansOf(comparison, names) {
  const values = {
    ...names,
    count: comparison.leagues,
    newMean: meanScore(comparison.new),
    oldMean: meanScore(comparison.old),
  };
  return t(
    [
      "{new} has {newMean} points and {old} has {oldMean}, in {count} league each.",
      "{new} has a mean of {newMean} points and {old} has {oldMean}, in {count} leagues each.",
    ],
    values,
  );
}

/** @param {TryInfo} info */
function progressOf({ state, ending, first, old }) {
  if (state === "waiting") return t("Waiting for a runner. Checks and finals go first.");
  if (state === "playing") return first ? t("One league is mostly luck, so more are being played…") : t("Playing…");
  if (ending === "too_slow") {
    return t("A bot was too slow for a whole league, or the runner was busy. There is no verdict, so try again.");
  }
  if (ending === "runner_failed") return t("The runner failed, which is not your bot’s fault. Try again.");
  if (ending === "out_of_time")
    return t("Its time on the runners is up. “gnumber compare” plays more leagues on your own machine.");
  return !old && first?.ready && t("Once you have handed in a version, a try is compared with it.");
}
