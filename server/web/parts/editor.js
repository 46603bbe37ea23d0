// The dialog in which a student types her bot. What she types is kept until it is handed in.
import { fill, h } from "../lib/dom.js";
import { plain } from "../lib/format.js";
import { ask, field } from "../lib/forms.js";

/** @import { Version } from "#api" */
/** @import { SavedDraft } from "../lib/drafts.js" */

const INDENT = "    ";
const KEYS =
  "Tab indents, and Shift+Tab takes an indent back. To leave the editor by keyboard, press Esc and then Tab.";
const OWN_DRAFT = "This is your draft. It is not handed in.";
const NOT_KEPT = "This browser cannot keep your draft. Hand it in before you close or reload the page.";

/** @param {Version} version */
export function isEditable({ filename }) {
  return filename.endsWith(".py");
}

/**
 * @param {object} options
 * @param {SavedDraft} options.saved
 * @param {Version | undefined} options.newest The latest version that was handed in, from anywhere.
 * @param {string} options.code That version if it is editable, and otherwise the starter.
 * @param {(code: string) => Promise<void>} options.handIn
 */
export function openEditor({ saved, newest, code, handIn }) {
  const box = h("textarea", { class: "editor", rows: 18, wrap: "off", spellcheck: "false", autocapitalize: "off" });
  const source = h("p", { class: "buttons", role: "status" });
  const warning = h("p", { class: "problem", role: "alert" });
  const after = newest?.version ?? 0;
  const draft = saved.get();
  const original = newest && isEditable(newest) ? `version ${after}` : "the starter";
  const other = newest && !isEditable(newest) && `Version ${after}, ${plain(newest.filename)}, cannot be edited here.`;

  function showOriginal() {
    box.value = code;
    const text = draft ? `This is ${original}. Typing here replaces your draft.` : `This is ${original}.`;
    fill(source, h("span", {}, text), draft && switchTo("Open my draft", showDraft));
  }

  function showDraft() {
    if (!draft) return;
    box.value = draft.code;
    const isOlder = draft.after < after;
    const text = isOlder ? `This draft is older than version ${after}.` : OWN_DRAFT;
    fill(source, h("span", {}, text), switchTo(`Open ${original}`, showOriginal));
  }

  if (draft?.after === after) showDraft();
  else showOriginal();

  box.addEventListener("input", () => {
    const isKept = saved.set({ code: box.value, after });
    fill(warning, !isKept && NOT_KEPT);
    fill(source, h("span", {}, OWN_DRAFT));
  });
  indentWithTab(box);

  async function send() {
    const typed = box.value;
    await handIn(typed);
    if (saved.get()?.code === typed) saved.forget();
  }
  ask(
    "Your bot",
    "Hand in",
    send,
    other && h("p", {}, other),
    source,
    field("Python code", box, KEYS),
    warning,
  ).classList.add("wide");
  box.focus();
}

/**
 * @param {string} label
 * @param {() => void} onclick
 */
function switchTo(label, onclick) {
  return h("button", { type: "button", class: "small", onclick }, label);
}

/** @param {HTMLTextAreaElement} box */
function indentWithTab(box) {
  let mayLeave = false;
  box.addEventListener("focus", () => (mayLeave = false));
  box.addEventListener("keydown", (event) => {
    if (event.key === "Shift" || event.isComposing) return;
    if (event.key === "Escape") {
      // Only a second Esc closes the dialog.
      if (!mayLeave) event.preventDefault();
      mayLeave = true;
      return;
    }
    if (event.key === "Tab" && !mayLeave) {
      event.preventDefault();
      if (event.shiftKey) changeLines(box, (lines) => lines.replace(/^( {1,4}|\t)/gm, ""));
      else if (box.selectionStart === box.selectionEnd) type(INDENT);
      else changeLines(box, (lines) => lines.replace(/^(?=.)/gm, INDENT));
    }
    mayLeave = false;
  });
}

/**
 * Changes the lines that the selection touches.
 * @param {HTMLTextAreaElement} box
 * @param {(lines: string) => string} change
 */
function changeLines(box, change) {
  const { value, selectionStart, selectionEnd } = box;
  const hasSelection = selectionStart < selectionEnd;
  const start = value.slice(0, selectionStart).lastIndexOf("\n") + 1;
  const end = `${value}\n`.indexOf("\n", hasSelection ? selectionEnd - 1 : selectionEnd);
  const lines = value.slice(start, end);
  const changed = change(lines);
  if (changed === lines) return;
  box.setSelectionRange(start, end);
  type(changed);
  const caret = Math.max(start, selectionStart + changed.length - lines.length);
  if (hasSelection) box.setSelectionRange(start, start + changed.length);
  else box.setSelectionRange(caret, caret);
}

/**
 * Replaces the selection as typing would. Setting the box's value would clear what Undo remembers.
 * @param {string} text
 */
function type(text) {
  document.execCommand("insertText", false, text);
}
