// All that the pages keep for a person: tokens and drafts. Signing out clears it in every tab.

const PREFIX = "gnumber.";
/** The theme belongs to the computer, so it outlasts a sign-out. */
const THEME = "gnumber.theme";
/**
 * A random id for the time between two sign-outs. A tab that holds another id than the browser's has been signed out,
 * even if it was asleep or closed at the time.
 */
const VISIT = "gnumber.visit";

/** Once this is set, an answer that is still on its way cannot store a token again. */
let isSignedOut = false;
/** @type {string | null} The visit in which this page last kept something. */
let ownVisit = null;

class Store {
  /** @type {Map<string, string>} What the browser refused to store. It lasts as long as the page. */
  #refused = new Map();
  #name;

  /** @param {"localStorage" | "sessionStorage"} name A browser that stores nothing throws when this is looked up. */
  constructor(name) {
    this.#name = name;
  }

  /** @param {string} key */
  get(key) {
    try {
      return this.#refused.get(key) ?? window[this.#name].getItem(key);
    } catch {
      return null;
    }
  }

  /**
   * @param {string} key
   * @param {string} value
   * @returns {boolean} Whether it will outlast a reload.
   */
  set(key, value) {
    closeIfSignedOut();
    if (isSignedOut) return false;
    ownVisit = browserStore.get(VISIT) ?? randomId();
    browserStore.#write(VISIT, ownVisit);
    tabStore.#write(VISIT, ownVisit);
    return this.#write(key, value);
  }

  /** @param {string} key */
  remove(key) {
    this.#refused.delete(key);
    try {
      window[this.#name].removeItem(key);
    } catch {
      // The browser has stored nothing.
    }
  }

  keys() {
    const keys = [...this.#refused.keys()];
    try {
      keys.push(...Object.keys(window[this.#name]));
    } catch {
      // The browser has stored nothing.
    }
    return keys.filter((key) => key.startsWith(PREFIX) && key !== THEME);
  }

  clear() {
    for (const key of this.keys()) this.remove(key);
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  #write(key, value) {
    try {
      window[this.#name].setItem(key, value);
      this.#refused.delete(key);
      return true;
    } catch {
      this.#refused.set(key, value);
      return false;
    }
  }
}

/** Shared by all tabs, and kept when the browser closes. */
export const browserStore = new Store("localStorage");
/** This tab's own. It outlasts a reload. */
export const tabStore = new Store("sessionStorage");

export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function keepsAnything() {
  return browserStore.keys().some((key) => key !== VISIT);
}

/** Forgets every token and draft, and loads the page afresh. */
export function signOut() {
  browserStore.clear();
  closeTab();
}

function closeTab() {
  isSignedOut = true;
  tabStore.clear();
  document.body.replaceChildren();
  location.reload();
}

function wasSignedOutElsewhere() {
  const visit = ownVisit ?? tabStore.get(VISIT);
  return visit !== null && visit !== browserStore.get(VISIT);
}

function closeIfSignedOut() {
  if (!isSignedOut && wasSignedOutElsewhere()) closeTab();
}

// A page that the Back button brings back from memory has missed the events.
addEventListener("pageshow", closeIfSignedOut);
addEventListener("storage", closeIfSignedOut);
if (wasSignedOutElsewhere()) tabStore.clear();
