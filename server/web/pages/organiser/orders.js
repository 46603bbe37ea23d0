// The buttons that steer a league or a contest.
import { fill, h, refill } from "../../lib/dom.js";
import { dayAndTime, isolated } from "../../lib/format.js";
import { ask, attempt, problemBox } from "../../lib/forms.js";
import { deleteButton } from "./deletion.js";
import { goTo, order } from "./session.js";

/** @import { HandInRow, State } from "#api" */
/** @import { Tournament } from "../../lib/feed.js" */

/** @typedef {{ canPlayOn: boolean, canRunAgain: boolean, isHosted: boolean }} Offer What decides the buttons, besides the state. */
/** @typedef {"start" | "pause" | "resume" | "stop"} Verb */

/** For how long the page says what "Play on without the missing" did. */
export const TELL_FOR_MS = 15_000;

const STOPPING = {
  league: "The open round is discarded and the rankings become final. A stopped league cannot go on.",
  contest: "The open heat is discarded and the standings become final. A stopped contest cannot go on.",
};

export class Orders {
  #buttons = h("div", { class: "buttons" });
  #problem = problemBox();
  element = h("div", { class: "stack" }, this.#buttons, this.#problem);
  #tournament;
  #onOrder;
  #onPlayOn;

  /**
   * @param {Tournament} tournament
   * @param {() => unknown} onOrder Called after each order that the server took.
   * @param {() => void} onPlayOn
   */
  constructor(tournament, onOrder, onPlayOn) {
    this.#tournament = tournament;
    this.#onOrder = onOrder;
    this.#onPlayOn = onPlayOn;
  }

  /**
   * @param {State} state
   * @param {Offer} offer
   */
  update(state, offer) {
    refill(this.#buttons, [state, offer], () => this.#buttonsFor(state, offer));
  }

  /**
   * @param {State} state
   * @param {Offer} offer
   */
  #buttonsFor(state, { canPlayOn, canRunAgain, isHosted }) {
    const { kind, id } = this.#tournament;
    const isPlaying = state === "running" || state === "held";
    const hasReplay = kind === "league" && state === "finished";
    return [
      state === "waiting" && !isHosted && this.#button("Start", "primary", () => this.#give("start")),
      state === "waiting" && isHosted && this.#button("Start the final…", "", () => this.#askToStartFinal()),
      state === "paused" && this.#button("Resume", "primary", () => this.#give("resume")),
      canPlayOn && this.#button("Play on without the missing", "primary", () => this.#playOn()),
      hasReplay && h("a", { class: "button", href: `/leagues/${id}/replay`, target: "_blank" }, "Replay ↗"),
      isPlaying && this.#button("Pause", "", () => this.#give("pause")),
      (isPlaying || state === "paused") && this.#button("Stop…", "", () => this.#askToStop()),
      canRunAgain && this.#button("Run again…", "", () => goTo(`new=${kind}&from=${id}`)),
      deleteButton(this.#tournament),
    ];
  }

  /**
   * @param {string} label
   * @param {string} className
   * @param {() => unknown} action
   */
  #button(label, className, action) {
    return h("button", { class: className, onclick: attempt(this.#problem, action) }, label);
  }

  /** @param {Verb} verb */
  async #give(verb) {
    const { kind, id } = this.#tournament;
    await order(`POST /v1/${kind}s/{id}/${verb}`, { id });
    fill(this.#problem);
    this.#onOrder();
  }

  async #playOn() {
    await this.#give("resume");
    this.#onPlayOn();
  }

  #askToStop() {
    const { kind, id } = this.#tournament;
    ask(`Stop ${id}?`, `Stop the ${kind}`, () => this.#give("stop"), h("p", {}, STOPPING[kind]));
  }

  async #askToStartFinal() {
    const { id } = this.#tournament;
    const named = await runningExtensions(id);
    const start = async () => {
      // An assistant may have given another extension while the question was open.
      const extended = await runningExtensions(id);
      if (extended.some(({ seat }) => !named.some((row) => row.seat === seat))) return this.#askToStartFinal();
      await order("POST /v1/contests/{id}/start", { id, confirm: named.length > 0 });
      this.#onOrder();
    };
    ask(
      "Start the final now?",
      named.length ? "End the extensions and start" : "Close hand-ins",
      start,
      h("p", {}, "Nobody can hand in after this, and the ladder is deleted. It cannot be undone."),
      named.length > 0 && h("p", {}, h("strong", {}, "This ends the extra time of:")),
      named.length > 0 && h("ul", { class: "file-notes" }, ...named.map(extensionLine)),
    );
  }
}

/** @param {string} id A hosted contest. */
async function runningExtensions(id) {
  const { players } = await order("GET /v1/contests/{id}/hand-ins", { id });
  return players.filter(({ extended_until }) => extended_until && Date.parse(extended_until) > Date.now());
}

/** @param {HandInRow} row */
function extensionLine({ name, extended_until }) {
  return h("li", {}, `${isolated(name)}, who has until ${dayAndTime(extended_until ?? "")}`);
}
