// Forms, buttons and dialogs that wait for the server and say what it refused.
import { fill, h } from "./dom.js";

/** @import { Attributes, Child } from "./dom.js" */

/** A place for an error. It takes no room while empty. */
export function problemBox() {
  return h("p", { class: "problem", role: "alert" });
}

/**
 * Wraps an action for a listener: it runs once at a time, and its failure is shown in `problem`.
 * @param {HTMLElement} problem
 * @param {() => unknown} action
 * @returns {(event?: Event) => Promise<void>}
 */
export function attempt(problem, action) {
  let busy = false;
  return async (event) => {
    event?.preventDefault();
    if (busy) return;
    busy = true;
    fill(problem);
    try {
      await action();
    } catch (error) {
      fill(problem, error instanceof Error ? error.message : String(error));
      problem.scrollIntoView({ block: "nearest" });
    } finally {
      busy = false;
    }
  };
}

/**
 * @param {string} submitLabel
 * @param {() => unknown} action
 * @param {...Child} children
 */
export function form(submitLabel, action, ...children) {
  const problem = problemBox();
  const buttons = h("div", { class: "buttons" }, h("button", { class: "primary" }, submitLabel));
  return h("form", { onsubmit: attempt(problem, action) }, ...children, problem, buttons);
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
 * @param {string} label
 * @param {HTMLElement} problem
 * @param {(file: File) => unknown} action
 */
export function fileButton(label, problem, action) {
  const picker = h("input", { type: "file", class: "unseen" });
  const open = attempt(problem, () => picker.files?.[0] && action(picker.files[0]));
  // Emptied afterwards, so that the same file can be chosen again once it is mended.
  picker.addEventListener("change", () => open().then(() => (picker.value = "")));
  return h("label", { class: "button" }, label, picker);
}

/**
 * Opens a modal dialog, which leaves the page when it closes.
 * @param {string} title
 * @param {...Child} children
 */
export function dialog(title, ...children) {
  const close = h("button", { class: "quiet close", "aria-label": "Close", onclick: () => element.close() }, "×");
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
  question.lastElementChild?.append(h("button", { type: "button", onclick: () => element.close() }, "Cancel"));
  const element = dialog(title, question);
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
