// Finds the students whose tokens were in an answer that never arrived.
import { hasCode } from "../../lib/api.js";
import { browserStore, randomId } from "../../lib/storage.js";
import { isSameOwner } from "./new-tokens.js";

/** @import { Identity, StudentRow, Students } from "#api" */
/** @import { Owner } from "./session.js" */

/** @typedef {Identity & { name?: string | null, student?: number | null }} Newcomer `student` is for one who comes back. */

/**
 * A request that adds students and has had no answer.
 * @typedef {object} Unanswered
 * @property {string} id
 * @property {Owner} owner
 * @property {Newcomer[]} newcomers
 * @property {number[]} supplied The students who had a token before it, or have been given one since.
 */

/** They are the browser's and not the tab's, since closing the tab is one way to lose an answer. */
const KEY = "gnumber.unanswered";

/** @type {Set<string>} The ids of the requests that this page still waits for. */
const onTheirWay = new Set();

/** @returns {Unanswered[]} */
function stored() {
  return JSON.parse(browserStore.get(KEY) ?? "[]");
}

/** @param {Unanswered[]} requests */
function store(requests) {
  if (requests.length) browserStore.set(KEY, JSON.stringify(requests));
  else browserStore.remove(KEY);
}

/**
 * Sends a request that adds students, and remembers it for as long as it has no answer.
 * @template Answer
 * @param {Omit<Unanswered, "id">} request
 * @param {() => Promise<Answer>} send
 */
export async function sendNewcomers(request, send) {
  const id = randomId();
  store([...stored(), { ...request, id }]);
  onTheirWay.add(id);
  let isAnswered = true;
  try {
    return await send();
  } catch (error) {
    isAnswered = !hasCode(error, "unreachable", "unavailable");
    throw error;
  } finally {
    onTheirWay.delete(id);
    if (isAnswered) store(stored().filter((each) => each.id !== id));
  }
}

/** @param {Owner} owner */
export function unanswered(owner) {
  return stored().filter((request) => isSameOwner(request.owner, owner) && !onTheirWay.has(request.id));
}

/**
 * @param {Owner} owner
 * @param {number[]} students Their tokens have arrived.
 */
export function markSupplied(owner, students) {
  const requests = stored();
  for (const request of requests) {
    if (isSameOwner(request.owner, owner)) request.supplied.push(...students);
  }
  store(requests);
}

/** @param {Owner} owner */
export function forgetUnanswered(owner) {
  store(stored().filter((request) => !isSameOwner(request.owner, owner) || onTheirWay.has(request.id)));
}

/**
 * Those whom an unanswered request has added. Students who were added from elsewhere meanwhile are not among them.
 * @param {Owner} owner
 * @param {Students} course
 */
export function studentsWithoutToken(owner, course) {
  /** @type {Set<number>} */
  const found = new Set();
  for (const request of unanswered(owner)) {
    const supplied = new Set(request.supplied);
    for (const row of course.students) {
      if (row.removed || supplied.has(row.student)) continue;
      if (request.newcomers.some((newcomer) => describes(newcomer, row, course))) found.add(row.student);
    }
  }
  return [...found];
}

/**
 * @param {Newcomer} newcomer
 * @param {StudentRow} row
 * @param {Students} course
 */
function describes({ student, student_id, real_name, name }, row, course) {
  if (typeof student === "number") return student === row.student;
  if (student_id) return isSameText(student_id, row.student_id);
  if (real_name) return isSameText(real_name, row.real_name);
  return isSameText(name, row.name) || isSameText(name, seatName(row, course));
}

/**
 * The server tidies the spaces of what was typed.
 * @param {string | null | undefined} one
 * @param {string | null | undefined} other
 */
function isSameText(one, other) {
  return one?.normalize().replace(/\s/g, "") === other?.normalize().replace(/\s/g, "");
}

/**
 * What the boards call her.
 * @param {StudentRow} row
 * @param {Students} course
 */
export function seatName({ name, team }, { teams }) {
  return typeof team === "number" ? teams[team].name : name;
}
