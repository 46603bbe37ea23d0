// Tokens stay in this browser's storage and travel only in a header, which another site cannot make it send.

/** @type {Map<string, string | null>} What this page was told, for browsers that store nothing. */
const unsaved = new Map();

/** @param {string} key */
function slot(key) {
  return {
    get() {
      try {
        return unsaved.get(key) ?? localStorage.getItem(key);
      } catch {
        return null;
      }
    },
    /** @param {string | null} token */
    set(token) {
      try {
        if (token === null) localStorage.removeItem(key);
        else localStorage.setItem(key, token);
      } catch {
        unsaved.set(key, token);
      }
    },
  };
}

export const organiserToken = slot("gnumber.organiser");

/** The seat that this browser had last. A league that is run again takes the same tokens. */
export const latestSeatToken = slot("gnumber.seat");

/** @param {string} id The league. */
export function seatToken(id) {
  return slot(`gnumber.seat.${id}`);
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
