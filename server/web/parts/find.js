// The "Find a player" box.
import { h, setText } from "../lib/dom.js";
import { isolated } from "../lib/format.js";
import { t } from "../lib/locale.js";

/** A shorter list is seen at a glance. */
const FEWEST_ROWS = 13;
/** For it, "e", "É" and "ë" are one letter, and so are "o" and "ø". */
const letters = new Intl.Collator("en", { sensitivity: "base" });

/** @param {string} text */
function words(text) {
  return text.normalize("NFKC").match(/[^\s\p{P}]+/gu) ?? [];
}

/**
 * Whether every word of the query is in the text, whatever the case, accents, spaces and hyphens.
 * @param {string} text
 * @param {string} query
 */
export function matches(text, query) {
  const joined = words(text).join("");
  return words(query).every((word) =>
    joined.split("").some((_, start) => letters.compare(joined.slice(start, start + word.length), word) === 0),
  );
}

export class PlayerFinder {
  /** Says so when nobody matches. Put it where the rows would be. */
  miss = h("p", { class: "hint", role: "status" });
  /** @type {Map<string, boolean>} Kept for as long as the query stays, since a live list asks ten times a second. */
  #known = new Map();

  /** @param {() => void} onChange */
  constructor(onChange) {
    const oninput = () => {
      this.#known.clear();
      onChange();
    };
    this.element = h("input", {
      type: "search",
      placeholder: t("Find a player"),
      "aria-label": t("Find a player"),
      oninput,
    });
  }

  get query() {
    return this.element.value.trim();
  }

  /**
   * @template {{ name: string }} Row
   * @param {Row[]} rows
   * @param {(row: Row) => string} [textOf] What is searched, if more than the name.
   */
  filter(rows, textOf = (row) => row.name) {
    const { query } = this;
    const found = query ? rows.filter((row) => this.#isFound(textOf(row))) : rows;
    this.element.hidden = rows.length < FEWEST_ROWS && !query;
    setText(this.miss, query && !found.length ? t("No player matches “{query}”.", { query: isolated(query) }) : "");
    return found;
  }

  /** @param {string} text */
  #isFound(text) {
    if (!this.#known.has(text)) this.#known.set(text, matches(text, this.query));
    return this.#known.get(text);
  }
}
