// Forms, buttons and dialogs that wait for the server and say what it refused.
import { ApiError, hasCode, messageOf } from "./api.js";
import { fill, h } from "./dom.js";
import { t } from "./locale.js";

/** @import { Attributes, Child } from "./dom.js" */

/** A quicker answer needs no word, which would only flicker. */
const SAY_SENDING_AFTER_MS = 300;

/** A place for "Sending…" and for an error. It takes no room while empty. */
export function problemBox() {
  return h("p", { class: "problem", role: "alert" });
}

/**
 * Wraps an action for a listener, so that it runs once at a time. `problem` says "Sending…" while it runs, and then
 * why it failed, with a button to try again where that may help.
 * @param {HTMLElement} problem
 * @param {() => unknown} action
 * @returns {(event?: Event) => Promise<void>}
 */
export function attempt(problem, action) {
  let busy = false;
  const again = h("button", { type: "button", class: "small", onclick: run }, t("Try again"));
  const sayBack = () => problem.contains(again) && fill(problem, t("The server was away, and is back."), again);

  /** @param {Event} [event] */
  async function run(event) {
    event?.preventDefault();
    if (busy) return;
    busy = true;
    fill(problem);
    const slow = setTimeout(() => fill(problem, h("span", { class: "sending" }, t("Sending…"))), SAY_SENDING_AFTER_MS);
    try {
      await action();
      fill(problem);
    } catch (error) {
      const mayPass = error instanceof ApiError && error.retry;
      fill(problem, messageOf(error), mayPass && again);
      problem.scrollIntoView({ block: "nearest" });
      if (hasCode(error, "unreachable")) addEventListener("reconnected", sayBack, { once: true });
    } finally {
      clearTimeout(slow);
      busy = false;
    }
  }
  return run;
}

/**
 * @param {string} submitLabel
 * @param {() => unknown} action
 * @param {...Child} children
 */
export function form(submitLabel, action, ...children) {
  const problem = problemBox();
  const buttons = h("div", { class: "buttons" }, h("button", { class: "primary" }, submitLabel));
  const submit = async () => {
    try {
      await action();
    } catch (error) {
      if (error instanceof ApiError) error.message = inWordsOf(element, error);
      throw error;
    }
  };
  /** @type {HTMLFormElement} */
  const element = h("form", { onsubmit: attempt(problem, submit) }, ...children, problem, buttons);
  return element;
}

/**
 * Moves the focus to the field that a refusal is about, and words the refusal with that field's label and unit.
 * @param {HTMLFormElement} form
 * @param {ApiError} refusal
 */
function inWordsOf(form, { field: key, reason, values, message }) {
  const control = controlFor(form, key);
  if (!control) return message;
  control.closest("details")?.setAttribute("open", "");
  control.focus();
  const label = labelOf(control);
  const unit = Number(control.dataset.unit ?? 1);
  if (reason === "out_of_range") {
    const [min, max, value] = [values.min, values.max, values.value].map((number) => String(Number(number) / unit));
    return t("{label} must be from {min} to {max}, not {value}.", { label, min, max, value });
  }
  const other = reason === "above_field" && controlFor(form, String(values.other));
  return other
    ? t("{label} must be at most {other}.", { label, other: labelOf(other) })
    : t("{label}: {message}", { label, message });
}

/**
 * @param {HTMLFormElement} form
 * @param {string | null | undefined} key Such as `deadline_ms` or `league.rounds`. A control has its last part as `name`.
 */
function controlFor(form, key) {
  const control = key && form.elements.namedItem(key.slice(key.lastIndexOf(".") + 1));
  return control instanceof HTMLElement ? control : null;
}

/** @param {HTMLElement} control */
function labelOf(control) {
  return t("a label|“{words}”", { words: control.closest("label")?.querySelector("span")?.textContent ?? "" });
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  const note = hint && h("small", { id: `hint-${hints++}` }, hint);
  if (note) control.setAttribute("aria-describedby", note.id);
  return h("div", { class: "field" }, h("label", {}, h("span", {}, label), control), note || null);
}
let hints = 0;

/**
 * An input that a phone does not "correct".
 * @param {Attributes} [attributes]
 */
export function input(attributes) {
  return h("input", { required: true, autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes });
}

/**
 * A small button in a row of a table. A screen reader also says which row it is about.
 * @param {string} label
 * @param {string} subject
 * @param {(event: Event) => unknown} onclick
 */
export function rowButton(label, subject, onclick) {
  return h("button", { class: "small", "aria-label": t("{label}: {subject}", { label, subject }), onclick }, label);
}

/**
 * @param {string} label
 * @param {HTMLElement} problem
 * @param {(file: File) => unknown} action
 */
export function fileButton(label, problem, action) {
  const picker = h("input", { type: "file", class: "unseen" });
  /** @type {File | undefined} */
  let file;
  const open = attempt(problem, () => file && action(file));
  picker.addEventListener("change", () => {
    file = picker.files?.[0];
    // Emptied, so that the same file can be chosen again once it is mended.
    picker.value = "";
    open();
  });
  return h("label", { class: "button" }, label, picker);
}

/**
 * Opens a modal dialog, which leaves the page when it closes.
 * @param {string} title
 * @param {...Child} children
 */
export function dialog(title, ...children) {
  const close = h("button", { class: "quiet close", "aria-label": t("Close"), onclick: () => element.close() }, "×");
  /** @type {HTMLDialogElement} */
  const element = h(
    "dialog",
    { "aria-label": title, onclose: () => element.remove() },
    h("h2", {}, title),
    ...children,
    close,
  );
  document.body.append(element);
  element.showModal();
  return element;
}

/**
 * A dialog with a form, which closes once its action has succeeded.
 * @param {string} title
 * @param {string} submitLabel
 * @param {() => unknown} action
 * @param {...Child} children
 */
export function ask(title, submitLabel, action, ...children) {
  const question = form(
    submitLabel,
    async () => {
      await action();
      element.close();
    },
    ...children,
  );
  question.lastElementChild?.append(h("button", { type: "button", onclick: () => element.close() }, t("Cancel")));
  const element = dialog(title, question);
  return element;
}

/**
 * Hands the browser a file to save.
 * @param {string} name
 * @param {Blob} contents
 */
export function save(name, contents) {
  const href = URL.createObjectURL(contents);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
