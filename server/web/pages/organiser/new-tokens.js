// The tokens that were made on this page. The server keeps only their hashes, so this tab keeps them until it closes.
import { tabStore } from "../../lib/storage.js";

/** @import { Handout } from "#api" */

/** @typedef {Handout & { saved?: boolean }} Kept `saved` once it has been saved, printed or copied down. */

const KEY = "gnumber.handouts";

/** @type {Map<string, Kept[]>} By the id of the league or contest. */
const kept = new Map(JSON.parse(tabStore.get(KEY) ?? "[]"));

function store() {
  if (kept.size) tabStore.set(KEY, JSON.stringify([...kept]));
  else tabStore.remove(KEY);
}

/** @param {string} id */
export function keptHandouts(id) {
  return kept.get(id) ?? [];
}

/**
 * @param {string} id
 * @param {Kept[]} handouts
 */
export function keepHandouts(id, handouts) {
  if (handouts.length) kept.set(id, handouts);
  else kept.delete(id);
  store();
}

/** @param {string} [id] Without one, those of every league and contest. */
export function forgetHandouts(id) {
  if (id) kept.delete(id);
  else kept.clear();
  store();
}

/** @param {string} [id] Without one, those of every league and contest. */
export function countUnsaved(id) {
  return (id ? keptHandouts(id) : [...kept.values()].flat()).filter(({ saved }) => !saved).length;
}

addEventListener("beforeunload", (event) => {
  // A page that has been emptied by a sign-out has to go.
  if (countUnsaved() && document.body.hasChildNodes()) event.preventDefault();
});
