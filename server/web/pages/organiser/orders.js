// The buttons that steer a league or a contest.
import { fill, h, refill } from "../../lib/dom.js";
import { dayAndTime, isolated } from "../../lib/format.js";
import { ask, attempt, problemBox } from "../../lib/forms.js";
import { t } from "../../lib/locale.js";
import { deleteButton } from "./deletion.js";
import { goTo, order } from "./session.js";

/** @import { HandInRow, State } from "#api" */
/** @import { Tournament } from "../../lib/feed.js" */

/** @typedef {{ canPlayOn: boolean, canRunAgain: boolean, isHosted: boolean, isPaced?: boolean }} Offer What decides the
 * buttons, besides the state. A league that `isPaced` by the organiser has a button of its own for its rounds. */
/** @typedef {"start" | "pause" | "resume" | "stop"} Verb */

/** For how long the page says what playing on without the missing did. */
export const TELL_FOR_MS = 15_000;

const STOPPING = {
  paced: t("The open round is scored and the rankings become final. A stopped league cannot go on."),
  league: t("The open round is discarded and the rankings become final. A stopped league cannot go on."),
  contest: t("The open heat is discarded and the standings become final. A stopped contest cannot go on."),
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
  #buttonsFor(state, { canPlayOn, canRunAgain, isHosted, isPaced = false }) {
    const { kind, id } = this.#tournament;
    const isPlaying = state === "running" || state === "held";
    const hasReplay = kind === "league" && state === "finished";
    return [
      state === "waiting" && !isHosted && !isPaced && this.#button(t("Start"), "primary", () => this.#give("start")),
      state === "waiting" && isHosted && this.#button(t("Start the final…"), "", () => this.#askToStartFinal()),
      state === "paused" && !isPaced && this.#button(t("Resume"), "primary", () => this.#give("resume")),
      canPlayOn && this.#button(t("Play on without the missing"), "primary", () => this.#playOn()),
      hasReplay && h("a", { class: "button", href: `/leagues/${id}/replay`, target: "_blank" }, t("Replay"), " ↗"),
      isPlaying && !isPaced && this.#button(t("Pause"), "", () => this.#give("pause")),
      (isPlaying || state === "paused") && this.#button(t("Stop…"), "", () => this.#askToStop(isPaced)),
      canRunAgain && this.#button(t("Run again…"), "", () => goTo(`new=${kind}&from=${id}`)),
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

  /** @param {boolean} isPaced */
  #askToStop(isPaced) {
    const { kind, id } = this.#tournament;
    const label = kind === "league" ? t("Stop the league") : t("Stop the contest");
    ask(t("Stop {id}?", { id }), label, () => this.#give("stop"), h("p", {}, STOPPING[isPaced ? "paced" : kind]));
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
      t("Start the final now?"),
      named.length ? t("End the extensions and start") : t("Close hand-ins"),
      start,
      h("p", {}, t("Nobody can hand in after this, and the ladder is deleted. It cannot be undone.")),
      named.length > 0 && h("p", {}, h("strong", {}, t("This ends the extra time of:"))),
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
  return h(
    "li",
    {},
    t("{name}, who has until {time}", { name: isolated(name), time: dayAndTime(extended_until ?? "") }),
  );
}
