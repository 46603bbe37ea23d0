// Tokens stay in this browser's storage and travel only in a header, which another site cannot make it send.

/** @type {Map<string, string | null>} What this page was told, for browsers that store nothing. */
const unsaved = new Map();

/** @type {Set<string>} The keys of the stored tokens that this page has used. */
const inUse = new Set();

/** @param {string} key */
function slot(key) {
  return {
    get() {
      try {
        const stored = localStorage.getItem(key);
        if (stored !== null) inUse.add(key);
        return unsaved.get(key) ?? stored;
      } catch {
        return unsaved.get(key) ?? null;
      }
    },
    /** @param {string | null} token */
    set(token) {
      inUse.delete(key);
      try {
        if (token === null) return localStorage.removeItem(key);
        localStorage.setItem(key, token);
        inUse.add(key);
      } catch {
        unsaved.set(key, token);
      }
    },
  };
}

/** After "Sign out" or "Leave this seat" in another tab, nothing that the token opened may stay on this one. */
function closeIfSignedOut() {
  if (![...inUse].some((key) => localStorage.getItem(key) === null)) return;
  document.body.replaceChildren();
  location.reload();
}
addEventListener("storage", closeIfSignedOut);
// A page that the Back button brings back from memory has missed the events.
addEventListener("pageshow", closeIfSignedOut);

export const organiserToken = slot("gnumber.organiser");

/** The seat that this browser had last. A league that is run again takes the same tokens. */
export const latestSeatToken = slot("gnumber.seat");

/** @param {string} id The league. */
export function seatToken(id) {
  return slot(`gnumber.seat.${id}`);
}

/** @param {string} token Afterwards this browser has it for no league or contest. */
export function forgetSeatToken(token) {
  for (const key of Object.keys(localStorage)) if (slot(key).get() === token) slot(key).set(null);
}

/** Takes `#token=…` out of the address, where a projector would show it. */
export function takeLinkToken() {
  const token = /^#token=(.+)/.exec(location.hash)?.[1];
  if (!token) return null;
  history.replaceState(null, "", location.pathname + location.search);
  try {
    return decodeURIComponent(token);
  } catch {
    return token;
  }
}

/** A link that differs only after the `#` does not load the page again by itself. */
export function reloadOnLinkToken() {
  addEventListener("hashchange", () => location.hash.startsWith("#token=") && location.reload());
}

export function newToken() {
  return Array.from(crypto.getRandomValues(new Uint8Array(24)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
