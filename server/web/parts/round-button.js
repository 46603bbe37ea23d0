// The one button with which the organiser closes a round, and then opens the next.
import { call, sleep, wrongToken } from "../lib/api.js";
import { isClosedByOrganiser } from "../lib/closing.js";
import { fill, h, setText } from "../lib/dom.js";
import { attempt, problemBox } from "../lib/forms.js";
import { t } from "../lib/locale.js";
import { organiserToken } from "../lib/tokens.js";

/** @import { LeagueFeed } from "../lib/league-feed.js" */

/** A double tap, or a press just as the deadline comes, must not take the result off the screen. */
const READING_MS = 1000;
/** A presenter's remote control sends one of the last two. */
const KEYS = [" ", "PageDown", "ArrowRight"];

export class RoundButton {
  #label = h("span");
  #problem = problemBox();
  #press = attempt(this.#problem, () => this.#give());
  #button = h("button", { class: "primary", onclick: () => this.#pressIfReady() }, this.#label);
  #signIn = h("a", { class: "hint" }, t("The organiser sets the pace"));
  element = h("div", { class: "round-button" }, this.#problem, this.#button, this.#signIn);

  /** @type {"start" | "close" | "resume" | null} What a press would order. */
  #verb = null;
  /** How many things the button waits for: an order on its way, or the time to read a result. */
  #waits = 0;
  #feed;

  /** @param {LeagueFeed} feed */
  constructor(feed) {
    this.#feed = feed;
    this.#signIn.href = `/organiser?league=${feed.id}`;
  }

  /** Lets the space bar press it, for the projector. */
  takeKeys() {
    this.#button.append(h("kbd", {}, t("a key|Space")));
    addEventListener("keydown", (event) => {
      if (!this.#verb || !isPress(event)) return;
      event.preventDefault();
      if (!event.repeat) this.#pressIfReady();
    });
  }

  update() {
    const { info: league, state } = this.#feed;
    const isSignedIn = organiserToken.get() !== null;
    const verb = league && isClosedByOrganiser(league) ? verbFor(state) : null;
    this.element.hidden = !verb;
    this.#button.hidden = !isSignedIn;
    this.#signIn.hidden = isSignedIn;
    this.#offer(isSignedIn ? verb : null);
    const round = (league?.played ?? 0) + 1;
    setText(this.#label, verb === "close" ? t("Close round {round}", { round }) : t("Open round {round}", { round }));
  }

  /** @param {ReturnType<typeof verbFor>} verb */
  #offer(verb) {
    if (verb === this.#verb) return;
    if (this.#verb) this.#ignorePressesDuring(sleep(READING_MS));
    this.#verb = verb;
    fill(this.#problem);
  }

  #pressIfReady() {
    if (!this.#waits) this.#ignorePressesDuring(this.#press());
  }

  /** @param {Promise<unknown>} wait */
  async #ignorePressesDuring(wait) {
    this.#waits += 1;
    // Unlike `disabled`, this keeps the focus on the button.
    this.#button.setAttribute("aria-disabled", "true");
    await wait;
    this.#waits -= 1;
    if (!this.#waits) this.#button.removeAttribute("aria-disabled");
  }

  async #give() {
    if (!this.#verb) return;
    const options = { token: organiserToken.get() };
    await call(`POST /v1/leagues/{id}/${this.#verb}`, { id: this.#feed.id }, options).catch(
      wrongToken(t("You are no longer signed in as the organiser.")),
    );
  }
}

/** @param {string | undefined} state */
function verbFor(state) {
  if (state === "waiting") return "start";
  if (state === "paused") return "resume";
  return state === "running" ? "close" : null;
}

/** @param {KeyboardEvent} event */
function isPress({ key, target, altKey, ctrlKey, metaKey, shiftKey }) {
  if (!KEYS.includes(key) || altKey || ctrlKey || metaKey || shiftKey) return false;
  // The space bar presses whichever button has the focus.
  const ownKeys = key === " " ? "dialog, input, select, button" : "dialog, input, select";
  return !(target instanceof Element && target.closest(ownKeys));
}
