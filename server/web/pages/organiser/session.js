// What every part of the organiser's page shares.
import { LONG_LIMIT_MS, call, fetchFile, wrongToken } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { save } from "../../lib/forms.js";
import { t } from "../../lib/locale.js";
import { organiserToken } from "../../lib/tokens.js";

/** @import { Body, Params, Route, SignedIn } from "#api" */
/** @import { Child } from "../../lib/dom.js" */

/** @typedef {{ kind: "course" | "league" | "contest", id: string }} Owner What has a panel, players and a log. */

export const REFRESH_MS = 2000;

/** @type {SignedIn} Whose token this page has. */
export const signedIn = { assistant: false };

const signedOut = wrongToken(t("You are no longer signed in. Reload this page."));

/**
 * Calls a route as the organiser.
 * @template {Route} R
 * @param {R} route
 * @param {Params<R>} [params]
 * @param {Body<R>} [body]
 * @param {{ long?: boolean }} [options] `long` is for an answer that may take the server minutes, as grades do.
 */
export function order(route, params, body, { long = false } = {}) {
  const limitMs = long ? LONG_LIMIT_MS : undefined;
  return call(route, params, { token: organiserToken.get(), body, limitMs }).catch(signedOut);
}

/**
 * Saves a file that only the organiser may fetch, which a plain link cannot ask for.
 * @template {Route} R
 * @param {string} name
 * @param {R} route
 * @param {Params<R>} params
 * @param {Body<R>} [body]
 */
export async function download(name, route, params, body) {
  save(name, await fetchFile(route, params, { token: organiserToken.get(), body }).catch(signedOut));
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
 * A link to a panel. It turns the page without loading it again, which would ask about unsaved tokens.
 * @param {Owner} owner
 * @param {...Child} children
 */
export function pageLink({ kind, id }, ...children) {
  const link = h("a", { href: `?${kind}=${id}` }, ...children);
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    goTo(`${kind}=${id}`);
  });
  return link;
}

/**
 * The id that the address names.
 * @param {"league" | "contest" | "course" | "from"} key
 */
export function chosen(key) {
  const id = new URLSearchParams(location.search).get(key);
  // It becomes part of routes that are called with the token, so a link must not be able to put ".." there.
  return id !== null && /^[a-z0-9-]+$/.test(id) ? id : null;
}
