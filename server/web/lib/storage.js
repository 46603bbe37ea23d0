// All that the pages keep for a person: tokens and drafts. Signing out clears it in every tab.

const PREFIX = "gnumber.";
/** The theme belongs to the computer, so it outlasts a sign-out. */
const THEME = "gnumber.theme";
/**
 * The time between two sign-outs is a visit, which the browser marks with a key of a random name. A tab notes that name
 * here. If the key is gone, the tab has been signed out, even if it was asleep or closed at the time. Two tabs that begin
 * a visit at the same moment make a key each, where one shared value would have one of them sign the other out.
 */
const VISIT = "gnumber.visit";

/** Once this is set, an answer that is still on its way cannot store a token again. */
let isSignedOut = false;
/** @type {string | null} The visit that this page belongs to. A later page of its tab may empty the tab's store. */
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
    ownVisit ??= browserStore.keys().find(isVisit) ?? `${VISIT}.${randomId()}`;
    browserStore.#write(ownVisit, "");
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
  return !browserStore.keys().every(isVisit);
}

/** @param {string} key */
function isVisit(key) {
  return key.startsWith(VISIT);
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
  return visit !== null && browserStore.get(visit) === null;
}

function closeIfSignedOut() {
  if (!isSignedOut && wasSignedOutElsewhere()) closeTab();
}

// A page that the Back button brings back from memory has missed the events.
addEventListener("pageshow", closeIfSignedOut);
addEventListener("storage", closeIfSignedOut);
if (wasSignedOutElsewhere()) tabStore.clear();
ownVisit = tabStore.get(VISIT);
