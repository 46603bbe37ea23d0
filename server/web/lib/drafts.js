// Code that was typed into the page and has not been handed in.
import { browserStore } from "./storage.js";

const PREFIX = "gnumber.draft.";

/**
 * @typedef {object} Draft
 * @property {string} code
 * @property {number} after The newest version that had been handed in when she began to type, or 0.
 */

export class SavedDraft {
  #key;

  /**
   * @param {string} contestUid Not its id, which a later contest may have too.
   * @param {number} seat
   */
  constructor(contestUid, seat) {
    this.#key = `${PREFIX}${contestUid}.${seat}`;
  }

  /** @returns {Draft | null} */
  get() {
    return JSON.parse(browserStore.get(this.#key) ?? "null");
  }

  /**
   * @param {Draft} draft
   * @returns {boolean} Whether it will outlast a reload.
   */
  set(draft) {
    return browserStore.set(this.#key, JSON.stringify(draft));
  }

  forget() {
    browserStore.remove(this.#key);
  }
}

export function hasDrafts() {
  return browserStore.keys().some((key) => key.startsWith(PREFIX));
}
