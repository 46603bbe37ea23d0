// The tokens that were made on this page. The server keeps only their hashes, so this tab keeps them until it closes.

/** @typedef {{ seat: number, name: string, real_name?: string | null, student_id?: string | null, token: string, link: string }} Handout */
/** @typedef {Handout & { saved?: boolean }} Kept `saved` once it has been saved, printed or copied down. */

const KEY = "gnumber.handouts";

/** @type {Map<string, Kept[]>} By the id of the league or contest. */
let kept = new Map();
try {
  kept = new Map(JSON.parse(sessionStorage.getItem(KEY) ?? "[]"));
} catch {
  // A browser that stores nothing still has them until the page is left, and warns before that.
}

function store() {
  try {
    if (kept.size) sessionStorage.setItem(KEY, JSON.stringify([...kept]));
    else sessionStorage.removeItem(KEY);
  } catch {
    // As above.
  }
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
  // A page that has been emptied by a sign-out in another tab has to go.
  if (countUnsaved() && document.body.hasChildNodes()) event.preventDefault();
});
