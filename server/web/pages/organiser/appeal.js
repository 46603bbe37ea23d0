// A student's receipts in a contest, heat by heat, with the means to excuse her from one.
import { rangeText, whyNotDealt } from "../../lib/contests.js";
import { fill, h, table } from "../../lib/dom.js";
import { isolated, plain, whole } from "../../lib/format.js";
import { ask, attempt, dialog, field, input, problemBox } from "../../lib/forms.js";
import { order } from "./session.js";

/** @import { Contest, HeatReceipt } from "../../lib/types.js" */

/**
 * @param {string} contestRoute
 * @param {Contest["play"]} play
 * @param {{ seat: number, name: string }} player
 * @param {() => unknown} onOrder
 */
export function showAppeal(contestRoute, play, { seat, name }, onOrder) {
  const route = `${contestRoute}/players/${seat}`;
  const content = h("div", { class: "scroller", tabindex: 0 });
  const problem = problemBox();
  /** One cause often spoils several heats. */
  let lastReason = "";

  async function load() {
    /** @type {{ heats: HeatReceipt[] }} */
    const { heats } = await order("GET", `${route}/receipts`, undefined, { long: true });
    const headings = ["#Heat", "#Score", "Rounds", "Excuse"];
    fill(
      content,
      heats.length ? table(headings, h("tbody", {}, ...heats.map(row))) : h("p", {}, "No heat has been played."),
    );
  }

  /**
   * @param {"PUT" | "DELETE"} method
   * @param {number} heat
   * @param {{ reason: string }} [body]
   */
  async function change(method, heat, body) {
    await order(method, `${route}/excuses/${heat}`, body);
    onOrder();
    await load();
  }

  /** @param {number} heat */
  function askExcuse(heat) {
    const reason = input({ name: "reason", value: lastReason });
    const excuse = () => change("PUT", heat, { reason: (lastReason = reason.value) });
    const effect =
      "The heat then does not count for this player. Nobody else’s score changes, and you can take it back.";
    ask(
      `Excuse ${isolated(name)} from heat ${heat}?`,
      "Excuse",
      excuse,
      h("p", {}, effect),
      field("Reason", reason, "The player can read it."),
    );
  }

  /** @param {HeatReceipt} receipt */
  function row({ heat, league, score, excuse, ranges }) {
    const button = (/** @type {string} */ label, /** @type {(event: Event) => unknown} */ onclick) =>
      h("button", { class: "small", "aria-label": `${label}: heat ${heat}`, onclick }, label);
    const rounds = ranges.map((range) => h("li", { class: range.outcome !== "played" && "missed" }, rangeText(range)));
    const takeBack = attempt(problem, () => change("DELETE", heat));
    const isExcused = typeof excuse === "string";
    return h(
      "tr",
      { class: isExcused && "excused" },
      h(
        "th",
        { scope: "row", class: "number" },
        league ? h("a", { href: `/leagues/${league}/replay`, target: "_blank" }, heat) : heat,
      ),
      h("td", { class: "number score" }, whole(score ?? 0)),
      h("td", {}, h("ul", {}, ...rounds, !league && h("li", { class: "missed" }, whyNotDealt(play)))),
      h(
        "td",
        {},
        isExcused && `${plain(excuse)} `,
        isExcused ? button("Take back", takeBack) : button("Excuse", () => askExcuse(heat)),
      ),
    );
  }

  dialog(`Receipts of ${isolated(name)}`, problem, content).classList.add("wide", "appeal");
  attempt(problem, load)();
}
