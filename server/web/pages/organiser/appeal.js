// A student's receipts in a contest, heat by heat, with the means to excuse her from one.
import { isLeftOut, rangeText, scoreSum, whyNotDealt } from "../../lib/contests.js";
import { fill, h, table } from "../../lib/dom.js";
import { isolated, plain, whole } from "../../lib/format.js";
import { ask, attempt, dialog, field, input, problemBox, rowButton } from "../../lib/forms.js";
import { t } from "../../lib/locale.js";
import { order } from "./session.js";

/** @import { ContestInfo, HeatReceipts } from "#api" */

/**
 * @param {ContestInfo} contest
 * @param {{ seat: number, name: string }} player
 * @param {() => unknown} onOrder
 */
export function showAppeal({ id, play, played }, { seat, name }, onOrder) {
  const content = h("div", { class: "scroller", tabindex: 0 });
  const sum = h("p");
  const problem = problemBox();
  /** One cause often spoils several heats. */
  let lastReason = "";

  async function load() {
    const { heats } = await order("GET /v1/contests/{id}/players/{seat}/receipts", { id, seat }, undefined, {
      long: true,
    });
    fill(sum, scoreSum(heats.filter(({ heat }) => heat <= played)));
    const headings = [`#${t("Heat")}`, `#${t("Score")}`, t("what she played in a heat|Rounds"), t("a heading|Excuse")];
    fill(
      content,
      heats.length ? table(headings, h("tbody", {}, ...heats.map(row))) : h("p", {}, t("No heat has been played.")),
    );
  }

  /** @param {number} heat */
  async function takeBack(heat) {
    await order("DELETE /v1/contests/{id}/players/{seat}/excuses/{heat}", { id, seat, heat });
    onOrder();
    await load();
  }

  /** @param {number} heat */
  function askExcuse(heat) {
    const reason = input({ name: "reason", value: lastReason });
    const excuse = async () => {
      lastReason = reason.value;
      await order("PUT /v1/contests/{id}/players/{seat}/excuses/{heat}", { id, seat, heat }, { reason: lastReason });
      onOrder();
      await load();
    };
    const effect = t(
      "The heat then does not count for this player. Nobody else’s score changes, and you can take it back.",
    );
    ask(
      t("Excuse {name} from heat {heat}?", { name: isolated(name), heat }),
      t("Excuse"),
      excuse,
      h("p", {}, effect),
      field(t("Reason"), reason, t("The player can read it.")),
    );
  }

  /** @param {HeatReceipts} receipt */
  function row(receipt) {
    const { heat, league, score, excuse, ranges, version, problem: trouble } = receipt;
    const rounds = ranges.map((range) => h("li", { class: range.outcome !== "played" && "missed" }, rangeText(range)));
    const isExcused = typeof excuse === "string";
    const button = isExcused
      ? rowButton(
          t("Take back"),
          t("heat {heat}", { heat }),
          attempt(problem, () => takeBack(heat)),
        )
      : rowButton(t("Excuse"), t("heat {heat}", { heat }), () => askExcuse(heat));
    return h(
      "tr",
      { class: (isExcused || (heat <= played && isLeftOut(receipt))) && "excused" },
      h(
        "th",
        { scope: "row", class: "number" },
        league ? h("a", { href: `/leagues/${league}/replay`, target: "_blank" }, heat) : heat,
      ),
      h("td", { class: "number score" }, whole(score)),
      h(
        "td",
        {},
        h(
          "ul",
          {},
          ...rounds,
          !league && !trouble && h("li", { class: "missed" }, whyNotDealt(play)),
          version && h("li", {}, t("version {version}", { version })),
          trouble && h("li", { class: "missed" }, trouble),
        ),
      ),
      h("td", {}, isExcused && `${plain(excuse)} `, button),
    );
  }

  dialog(t("Receipts of {name}", { name: isolated(name) }), problem, sum, content).classList.add("wide", "appeal");
  attempt(problem, load)();
}
