// The dialog in which a student types her bot, tries it and hands it in. What she types is kept until it is handed in.
import { fill, h, isComposing } from "../lib/dom.js";
import { plain } from "../lib/format.js";
import { ask, attempt, problemBox } from "../lib/forms.js";
import { t } from "../lib/locale.js";
import { lineOfError } from "../lib/traceback.js";
import { CodeBox } from "./code-box.js";
import { TryResult, reportOf } from "./try-result.js";

/** @import { BotReport, LatestVersion, Version } from "#api" */
/** @import { SavedDraft } from "../lib/drafts.js" */
/** @import { Entrant } from "./try-result.js" */

/** @param {Version} version */
export function isEditable({ filename }) {
  return filename.endsWith(".py");
}

/**
 * @typedef {object} Start
 * @property {Entrant} entrant
 * @property {SavedDraft} saved
 * @property {LatestVersion | undefined} newest The latest version that was handed in, from anywhere.
 * @property {string} filename
 * @property {string} code That version if it is editable, and otherwise the starter.
 * @property {(code: string) => Promise<void>} handIn
 */

export class Editor {
  #box = new CodeBox(
    t("Ctrl+Enter tries it. Tab indents, and Shift+Tab takes an indent back. Esc and then Tab leave the editor."),
  );
  #source = h("p", { class: "buttons source", role: "status" });
  #warning = h("p", { class: "problem", role: "alert" });
  #fault = h("p", { class: "buttons fault" });
  #outcome = h("div", { class: "stack outcome-of-code" });
  #start;
  #draft;
  #after;
  /** The version that the box holds unless she has a draft. With none, it is the starter. */
  #original;

  /** @param {Start} start */
  constructor(start) {
    const { saved, newest } = start;
    this.#start = start;
    this.#draft = saved.get();
    this.#after = newest?.version ?? 0;
    this.#original = newest && isEditable(newest) ? newest : null;
  }

  open() {
    const { entrant, newest } = this.#start;
    const { input } = this.#box;
    const other = newest && !this.#original && { version: newest.version, filename: plain(newest.filename) };
    const element = ask(
      t("Your bot"),
      t("Hand in"),
      () => this.#handIn(),
      other && h("p", {}, t("Version {version}, {filename}, cannot be edited here.", other)),
      this.#source,
      this.#box.element,
      this.#warning,
    );
    const result = new TryResult(entrant, element);
    const problem = problemBox();
    const tryIt = attempt(problem, () => this.#try(result));
    element.classList.add("wide", "workbench");
    element.querySelector("form .primary")?.after(h("button", { type: "button", onclick: tryIt }, t("a button|Try")));
    element.querySelector("form")?.after(h("div", { class: "stack beside" }, problem, this.#fault, this.#outcome));
    input.addEventListener("input", () => this.#keepDraft());
    input.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !isComposing(event)) tryIt(event);
    });
    input.focus();
    if (this.#draft?.after === this.#after) this.#showDraft();
    else this.#showOriginal();
  }

  #showOriginal() {
    const original = this.#original;
    const text = original ? t("This is version {version}.", { version: original.version }) : t("This is the starter.");
    this.#box.code = this.#start.code;
    fill(
      this.#source,
      h("span", {}, text),
      this.#draft && h("span", {}, t("Typing here replaces your draft.")),
      this.#draft && switchTo(t("Open my draft"), () => this.#showDraft()),
    );
    if (!original?.problem) return;
    fill(this.#outcome, ...reportOf(original));
    this.#pointAtError(original, this.#box.code);
  }

  #showDraft() {
    if (!this.#draft) return;
    const version = this.#after;
    const isOlder = this.#draft.after < version;
    const text = isOlder ? t("This draft is older than version {version}.", { version }) : ownDraft();
    const label = this.#original ? t("Open version {version}", { version }) : t("Open the starter");
    this.#box.code = this.#draft.code;
    fill(
      this.#source,
      h("span", {}, text),
      switchTo(label, () => this.#showOriginal()),
    );
    fill(this.#fault);
    fill(this.#outcome);
  }

  #keepDraft() {
    const isKept = this.#start.saved.set({ code: this.#box.code, after: this.#after });
    const warning = t("This browser cannot keep your draft. Hand it in before you close or reload the page.");
    fill(this.#warning, !isKept && warning);
    fill(this.#source, h("span", {}, ownDraft()));
  }

  async #handIn() {
    const { saved, handIn } = this.#start;
    const typed = this.#box.code;
    await handIn(typed);
    if (saved.get()?.code === typed) saved.forget();
  }

  /** @param {TryResult} result */
  async #try(result) {
    const typed = this.#box.code;
    await result.tryCode(this.#start.filename, typed, (report) => {
      // On a phone the result lies below the code, and has just grown.
      result.element.scrollIntoView({ block: "nearest" });
      this.#pointAtError(report, typed);
    });
    fill(this.#fault);
    fill(this.#outcome, result.element);
    result.element.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {Partial<BotReport>} report
   * @param {string} code What was run. If she has typed since, her caret is left where it is.
   */
  #pointAtError({ problem, log = "", printed = [], lost_rounds: lost = [] }, code) {
    const inRound = printed.find(({ round }) => round === lost[0])?.text ?? "";
    const line = problem && lineOfError(`${inRound}\n${log}`, this.#start.filename);
    if (!line) return;
    const goThere = () => this.#box.goToLine(line);
    fill(this.#fault, switchTo(t("Go to the error in line {line}", { line }), goThere));
    if (this.#box.code === code) goThere();
  }
}

function ownDraft() {
  return t("This is your draft. It is not handed in.");
}

/**
 * @param {string} label
 * @param {() => void} onclick
 */
function switchTo(label, onclick) {
  return h("button", { type: "button", class: "small", onclick }, label);
}
