// Tokens stay in this browser's storage and travel only in a header, which another site cannot make it send.
import { ApiError, hasCode } from "./api.js";
import { browserStore, tabStore } from "./storage.js";

/** A tab keeps the token that it began with, whatever link is opened in another. A new tab takes the browser's. */
class SavedToken {
  #key;

  /** @param {string} key */
  constructor(key) {
    this.#key = key;
  }

  get() {
    const own = tabStore.get(this.#key);
    if (own !== null) return own;
    const token = this.ofBrowser();
    if (token !== null) this.setForTab(token);
    return token;
  }

  /** The token that a new tab would take. */
  ofBrowser() {
    return browserStore.get(this.#key);
  }

  /** @param {string} token */
  set(token) {
    browserStore.set(this.#key, token);
    this.setForTab(token);
  }

  /** @param {string} token */
  setForTab(token) {
    tabStore.set(this.#key, token);
  }

  /** @param {string} token One that the server has refused. A newer one, from another tab, stays. */
  forget(token) {
    for (const store of [tabStore, browserStore]) {
      if (store.get(this.#key) === token) store.remove(this.#key);
    }
  }
}

export const organiserToken = new SavedToken("gnumber.organiser");

/** The token of her personal link. */
export const personalToken = new SavedToken("gnumber.seat");

/** The token with which she last joined a league by name. A league that is run again takes the same one. */
export const guestToken = new SavedToken("gnumber.guest");

/** @param {string} id The league or contest. */
export function seatToken(id) {
  return new SavedToken(`gnumber.seat.${id}`);
}

/**
 * Reads what only an entrant and the organisers may: with her token, or else with an organiser's.
 * @template Value
 * @param {string} id The contest.
 * @param {(token: string) => Promise<Value>} read
 */
export async function withOwnToken(id, read) {
  for (const token of [seatToken(id).get(), organiserToken.get()]) {
    try {
      if (token) return await read(token);
    } catch (error) {
      if (!hasCode(error, "unauthorized")) throw error;
    }
  }
  throw new ApiError({ code: "unauthorized", message: "" });
}

/** The token that opens "My home". */
export function homeToken() {
  return personalToken.get() ?? guestToken.get();
}

/** Takes `#token=…` out of the address, where a projector would show it. */
export function takeLinkToken() {
  // A link that differs only after the `#` does not load the page again by itself.
  addEventListener("hashchange", () => location.hash.startsWith("#token=") && location.reload());
  const token = /^#token=(.+)/.exec(location.hash)?.[1];
  if (!token) return null;
  history.replaceState(null, "", location.pathname + location.search);
  try {
    return decodeURIComponent(token);
  } catch {
    return token;
  }
}
