// The tokens that were made on this page. The server keeps only their hashes, so this tab keeps them until it closes.
import { tabStore } from "../../lib/storage.js";

/** @import { Handout } from "#api" */
/** @import { Owner } from "./session.js" */

/**
 * @typedef {object} Origin
 * @property {Owner} owner On whose panel it was made.
 * @property {string | null} [course] A student's token outlasts that league, and is offered throughout her course.
 * @property {boolean} [saved] It has been saved, printed or copied down.
 * @property {boolean} [isRemoved] Its player has been removed, so it does not work now.
 */
/** @typedef {Handout & Origin} Kept */

const KEY = "gnumber.tokens";

/** @type {Kept[]} */
let kept = JSON.parse(tabStore.get(KEY) ?? "[]");

/**
 * @param {Owner} owner
 * @param {string | null} [course] The owner's.
 */
export function keptTokens(owner, course = owner.kind === "course" ? owner.id : null) {
  return kept.filter((each) => isSameOwner(each.owner, owner) || (course !== null && each.course === course));
}

/**
 * @param {Owner} one
 * @param {Owner} other
 */
export function isSameOwner(one, other) {
  return one.kind === other.kind && one.id === other.id;
}

/** @param {(kept: Kept[]) => Kept[]} change */
export function changeKeptTokens(change) {
  kept = change(kept);
  if (kept.length) tabStore.set(KEY, JSON.stringify(kept));
  else tabStore.remove(KEY);
}

/** @param {Kept[]} [tokens] By default, all that this tab has. */
export function countUnsaved(tokens = kept) {
  return tokens.filter(({ saved, isRemoved }) => !saved && !isRemoved).length;
}

addEventListener("beforeunload", (event) => {
  // A page that has been emptied by a sign-out has to go.
  if (countUnsaved() && document.body.hasChildNodes()) event.preventDefault();
});
