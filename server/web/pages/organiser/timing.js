// The form for the pace and the deadline. It follows changes from elsewhere, and sends only what was typed here.
import { fill, h, panel } from "../../lib/dom.js";
import { form } from "../../lib/forms.js";
import { t } from "../../lib/locale.js";
import { fields, readControls, writeControls } from "./controls.js";
import { order } from "./session.js";
import { timingControls } from "./settings.js";

/** @import { Settings } from "#api" */
/** @import { Tournament } from "../../lib/feed.js" */
/** @import { Controls } from "./controls.js" */

/** @typedef {Pick<Settings, "deadline_ms" | "pace_ms">} Pace */

export class Timing {
  #controls = timingControls();
  /** @type {Controls} Those that hold something which has not been sent. */
  #edited = {};
  #status = h("span", { class: "hint", role: "status" });
  /** The server's values, as last seen. */
  #current = "";
  /** The values that this form set. */
  #confirmed = "";

  /** @param {Tournament} tournament */
  constructor({ kind, id }) {
    for (const [key, control] of Object.entries(this.#controls))
      control.element.addEventListener("input", () => {
        this.#edited[key] = control;
        this.#showStatus();
      });
    const send = async () => {
      const sent = this.#edited;
      const changes = readControls(sent);
      if (!Object.keys(changes).length) throw new Error(t("Type a new deadline or pace first."));
      // What is typed while the request is on its way is a new edit.
      this.#edited = {};
      try {
        const answer = await order(`PATCH /v1/${kind}s/{id}`, { id }, changes);
        const timing = "league" in answer ? answer.league : answer;
        this.#confirmed = `${timing.deadline_ms} ${timing.pace_ms}`;
        this.update(timing);
      } catch (error) {
        this.#edited = { ...sent, ...this.#edited };
        throw error;
      } finally {
        this.#showStatus();
      }
    };
    const element = form(t("Change timing"), send, fields(this.#controls));
    element.lastElementChild?.append(this.#status);
    this.element = panel("timing", [t("Timing")], element);
  }

  /** @param {Pace} timing */
  update({ deadline_ms, pace_ms }) {
    if (this.#current === `${deadline_ms} ${pace_ms}`) return;
    this.#current = `${deadline_ms} ${pace_ms}`;
    const untouched = Object.entries(this.#controls).filter(([key]) => !(key in this.#edited));
    writeControls(Object.fromEntries(untouched), { deadline_ms, pace_ms });
    this.#showStatus();
  }

  #showStatus() {
    const unsent = Object.keys(this.#edited).length > 0;
    fill(this.#status, unsent ? t("Not sent yet") : this.#confirmed === this.#current && t("✓ Changed"));
  }
}
