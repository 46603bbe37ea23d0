// A box for Python code, which numbers its lines, indents, and can point at a line.
import { h, isComposing } from "../lib/dom.js";
import { field } from "../lib/forms.js";
import { t } from "../lib/locale.js";

const INDENT = "    ";
const OPENS_BLOCK = /^[^#]*:\s*(#.*)?$/;
const ENDS_BLOCK = /^\s*(return|pass|break|continue|raise)\b/;
/** Such a line goes on in the next one. */
const IS_UNFINISHED = /[([{,\\]\s*$/;

export class CodeBox {
  input = h("textarea", { class: "editor", rows: 18, wrap: "off", spellcheck: "false", autocapitalize: "off" });
  #numbers = h("span", { class: "line-numbers", "aria-hidden": "true" });

  /** @param {string} hint */
  constructor(hint) {
    const { input } = this;
    this.element = field(t("Python code"), input, hint);
    const frame = h("span", { class: "code-box" }, this.#numbers);
    input.replaceWith(frame);
    frame.append(input);
    input.addEventListener("input", () => this.#numberLines());
    input.addEventListener("scroll", () => (this.#numbers.scrollTop = input.scrollTop));
    indentWithKeys(input);
  }

  get code() {
    return this.input.value;
  }

  set code(code) {
    this.input.value = code;
    this.#numberLines();
  }

  /** @param {number} line Counted from 1. Its number stays marked until the code changes. */
  goToLine(line) {
    const { input } = this;
    const lines = this.code.split("\n");
    const index = Math.max(0, Math.min(line, lines.length) - 1);
    const start = lines.slice(0, index).reduce((length, text) => length + text.length + 1, 0);
    this.#numberLines();
    const number = /** @type {HTMLElement} */ (this.#numbers.children[index]);
    number.classList.add("at-fault");
    input.focus();
    // Only the caret moves. With the line selected, a key that she pressed at that moment would replace it.
    const caret = start + lines[index].length;
    input.setSelectionRange(caret, caret);
    input.scrollTo(0, number.offsetTop - input.clientHeight / 2);
  }

  #numberLines() {
    const numbers = this.#numbers;
    const count = this.code.split("\n").length;
    numbers.querySelector(".at-fault")?.classList.remove("at-fault");
    while (numbers.childElementCount > count) numbers.lastElementChild?.remove();
    for (let line = numbers.childElementCount + 1; line <= count; line++) numbers.append(h("span", {}, line));
    numbers.scrollTop = this.input.scrollTop;
  }
}

/** @param {HTMLTextAreaElement} box */
function indentWithKeys(box) {
  let mayLeave = false;
  box.addEventListener("focus", () => (mayLeave = false));
  box.addEventListener("keydown", (event) => {
    if (event.key === "Shift" || isComposing(event)) return;
    if (event.key === "Escape") {
      // Only a second Esc closes the dialog.
      if (!mayLeave) event.preventDefault();
      mayLeave = true;
      return;
    }
    const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey;
    const hasSelection = box.selectionStart < box.selectionEnd;
    const line = lineBeforeCaret(box);
    if (event.key === "Tab" && !mayLeave) {
      event.preventDefault();
      if (event.shiftKey) changeLines(box, (lines) => lines.replace(/^( {1,4}|\t)/gm, ""));
      else if (hasSelection) changeLines(box, (lines) => lines.replace(/^(?=.)/gm, INDENT));
      else type(INDENT);
    } else if (event.key === "Enter" && isPlain) {
      event.preventDefault();
      type(`\n${indentAfter(line)}`);
    } else if (event.key === "Backspace" && isPlain && !hasSelection && /^ +$/.test(line)) {
      // The key then deletes this selection, which reaches back to the last full indent.
      box.selectionStart -= line.length % INDENT.length || INDENT.length;
    }
    mayLeave = false;
  });
}

/** @param {HTMLTextAreaElement} box */
function lineBeforeCaret({ value, selectionStart }) {
  const before = value.slice(0, selectionStart);
  return before.slice(before.lastIndexOf("\n") + 1);
}

/** @param {string} line */
function indentAfter(line) {
  const indent = /^[ \t]*/.exec(line)?.[0] ?? "";
  if (OPENS_BLOCK.test(line)) return indent + (indent.endsWith("\t") ? "\t" : INDENT);
  return ENDS_BLOCK.test(line) && !IS_UNFINISHED.test(line) ? indent.replace(/( {1,4}|\t)$/, "") : indent;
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
