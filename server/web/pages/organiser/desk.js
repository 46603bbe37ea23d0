// What every part of the organiser's page shares.
import { call, send, wrongToken } from "../../lib/api.js";
import { save } from "../../lib/forms.js";
import { organiserToken } from "../../lib/tokens.js";

/**
 * Calls a route as the organiser.
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body]
 */
export function order(method, path, body) {
  return call(method, path, { token: organiserToken.get(), body }).catch(
    wrongToken("You are no longer signed in. Reload this page."),
  );
}

/**
 * Saves a file that only the organiser may fetch, which a plain link cannot ask for.
 * @param {string} path
 * @param {string} name
 */
export async function download(path, name) {
  save(name, await (await send("GET", path, { token: organiserToken.get() })).blob());
}

/**
 * Turns the page to a league, or with null to the form for a new one.
 * @param {string | null} id
 */
export function goTo(id) {
  history.pushState(null, "", id === null ? "?new" : `?league=${id}`);
  dispatchEvent(new PopStateEvent("popstate"));
}
