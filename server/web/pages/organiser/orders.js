// The buttons that steer a league or a contest.
import { ApiError, hasCode } from "../../lib/api.js";
import { fill, h, panel, refill } from "../../lib/dom.js";
import { LOST } from "../../lib/explain.js";
import { plain } from "../../lib/format.js";
import { ask, attempt, field, input, problemBox } from "../../lib/forms.js";
import { stateBadge } from "../../lib/shell.js";
import { forgetHandouts } from "./new-tokens.js";
import { goTo, order, signedIn } from "./session.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Tournament } from "./session.js" */

/** For how long the page says what "Play on without the missing" did. */
export const TELL_FOR_MS = 15_000;

const STOPPING = {
  league: "The open round is discarded and the rankings become final. A stopped league cannot go on.",
  contest: "The open heat is discarded and the standings become final. A stopped contest cannot go on.",
};

const FINAL = "Nobody can hand in after this, even with an extension, and the ladder is deleted. It cannot be undone.";

export class Orders {
  #buttons = h("div", { class: "buttons" });
  #problem = problemBox();
  element = h("div", { class: "stack" }, this.#buttons, this.#problem);
  #tournament;
  #onOrder;

  /**
   * @param {Tournament} tournament
   * @param {() => unknown} onOrder Called after each order that the server took.
   */
  constructor(tournament, onOrder) {
    this.#tournament = tournament;
    this.#onOrder = onOrder;
  }

  /**
   * @param {string} label
   * @param {string} verb
   * @param {(answer: any) => void} [then]
   */
  button(label, verb, then) {
    const onclick = attempt(this.#problem, () => this.#give(verb).then(then));
    return h("button", { class: verb !== "pause" && "primary", onclick }, label);
  }

  /**
   * @param {string} state
   * @param {{ again?: boolean, isHosted?: boolean, key?: unknown, more?: () => Child[] }} [options] `more` is built again when `key` changes.
   */
  update(state, { again = true, isHosted = false, key, more } = {}) {
    const { kind, id } = this.#tournament;
    const stop = () => ask(`Stop ${id}?`, `Stop the ${kind}`, () => this.#give("stop"), h("p", {}, STOPPING[kind]));
    const final = () => ask("Start the final now?", "Close hand-ins", () => this.#give("start"), h("p", {}, FINAL));
    refill(this.#buttons, [state, key], () => [
      state === "waiting" &&
        (isHosted ? h("button", { onclick: final }, "Start the final…") : this.button("Start", "start")),
      state === "paused" && this.button("Resume", "resume"),
      ...(more?.() ?? []),
      ["running", "held"].includes(state) && this.button("Pause", "pause"),
      ["running", "held", "paused"].includes(state) && h("button", { onclick: stop }, "Stop…"),
      again && h("button", { onclick: () => goTo(`new=${kind}&from=${id}`) }, "Run again…"),
      deleteButton(this.#tournament),
    ]);
  }

  /** @param {string} verb */
  async #give(verb) {
    const answer = await order("POST", `${this.#tournament.route}/${verb}`);
    fill(this.#problem);
    this.#onOrder();
    return answer;
  }
}

/** @param {Tournament} tournament */
function deleteButton(tournament) {
  const { id, route } = tournament;
  const onclick = () => {
    const typed = input();
    const remove = async () => {
      if (typed.value.trim() !== id) throw new Error(`Type ${id} to delete it.`);
      await order("DELETE", `${route}?confirm=${id}`, undefined, { long: true });
      forgetHandouts(id);
      goTo("new");
    };
    ask(
      `Delete ${id}?`,
      "Delete for good",
      remove,
      h("p", {}, "Its players, rounds and grades go with it. This cannot be undone."),
      field("Type its name to confirm", typed),
    );
  };
  return !signedIn.assistant && h("button", { class: "danger", onclick }, "Delete…");
}

/**
 * What stands in for a league or contest that cannot be shown.
 * @param {Tournament} tournament
 * @param {unknown} error Why not.
 */
export function absence(tournament, error) {
  const { kind, id } = tournament;
  if (hasCode(error, "not_found")) return [h("p", {}, `There is no ${kind} ${id}.`)];
  if (!(error instanceof ApiError) || error.retry) return [h("p", {}, LOST[1])];
  const buttons = h("div", { class: "buttons" }, deleteButton(tournament));
  return [panel("controls", [id, stateBadge("damaged")], h("p", { class: "problem" }, plain(error.message)), buttons)];
}
