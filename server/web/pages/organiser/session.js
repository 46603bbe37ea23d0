// What every part of the organiser's page shares.
import { LONG_LIMIT_MS, call, fetchFile, wrongToken } from "../../lib/api.js";
import { save } from "../../lib/forms.js";
import { organiserToken } from "../../lib/tokens.js";

/** @typedef {{ kind: "league" | "contest", id: string, route: string }} Tournament A league or a contest. */

export const REFRESH_MS = 2000;

/** @type {{ name?: string | null, assistant?: boolean }} Whose token this page has. */
export const signedIn = {};

const signedOut = wrongToken("You are no longer signed in. Reload this page.");

/**
 * Calls a route as the organiser.
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body]
 * @param {{ long?: boolean }} [options] `long` is for an answer that may take the server minutes, as grades do.
 */
export function order(method, path, body, { long = false } = {}) {
  const limitMs = long ? LONG_LIMIT_MS : undefined;
  return call(method, path, { token: organiserToken.get(), body, limitMs }).catch(signedOut);
}

/**
 * Saves a file that only the organiser may fetch, which a plain link cannot ask for.
 * @param {string} path
 * @param {string} name
 * @param {unknown} [body] With one, the request is a POST.
 */
export async function download(path, name, body) {
  const method = body === undefined ? "GET" : "POST";
  save(name, await fetchFile(method, path, { token: organiserToken.get(), body }).catch(signedOut));
}

/**
 * Turns the page.
 * @param {string} query Such as `league=week-1`, or `new` for the form for a new league.
 */
export function goTo(query) {
  history.pushState(null, "", `?${query}`);
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * The id of a league or contest that the address names.
 * @param {"league" | "contest" | "from"} key
 */
export function chosen(key) {
  const id = new URLSearchParams(location.search).get(key);
  // It becomes part of routes that are called with the token, so a link must not be able to put anything else there.
  return id !== null && /^[a-z0-9-]+$/.test(id) ? id : null;
}

/**
 * "week-2" after "week-1".
 * @param {string} id
 */
export function nextId(id) {
  const [, stem, number] = /^(.*?)(\d*)$/.exec(id) ?? [];
  return number ? stem + String(Number(number) + 1).padStart(number.length, "0") : `${stem}-2`;
}
