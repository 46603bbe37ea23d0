// New tokens, shown once: the server keeps only their hashes.
import { h } from "../../lib/dom.js";
import { count, plain } from "../../lib/format.js";
import { dialog, save } from "../../lib/forms.js";
import { sheet } from "../../lib/sheet.js";

/** @typedef {{ name: string, real_name?: string | null, student_id?: string | null, token: string, link: string }} Handout */

/**
 * @param {string} id
 * @param {Handout[]} handouts
 * @param {string[]} [notes] What the import guessed or skipped.
 */
export function showHandouts(id, handouts, notes = []) {
  const rows = handouts.map(({ name, real_name, student_id, token, link }) => [
    name,
    real_name ?? "",
    student_id ?? "",
    token,
    link,
  ]);
  const download = () =>
    save(
      `${id}-tokens.csv`,
      new Blob([sheet([["name", "real_name", "student_id", "token", "link"], ...rows])], { type: "text/csv" }),
    );
  // Out of sight until asked for, in case the room is watching.
  const slips = h(
    "details",
    { class: "slips" },
    h("summary", {}, "Show on this screen"),
    ...handouts.map((handout) => slip(id, handout)),
  );
  const printSlips = () => {
    const wasOpen = slips.open;
    slips.open = true;
    print();
    slips.open = wasOpen;
  };
  dialog(
    `${count(handouts.length, "token")} to hand out`,
    ...notes.map((note) => h("p", {}, h("strong", {}, "Note: "), plain(note))),
    h(
      "p",
      {},
      "Save or print them before you leave this page: the server cannot show them again. A lost one can be replaced.",
    ),
    h(
      "div",
      { class: "buttons" },
      h("button", { class: "primary download", onclick: download }, "Save as a spreadsheet"),
      h("button", { onclick: printSlips }, "Print slips"),
    ),
    slips,
  ).classList.add("wide");
}

/**
 * @param {string} id
 * @param {Handout} handout
 */
function slip(id, { name, real_name, student_id, token, link }) {
  const line = (/** @type {string} */ term, /** @type {string} */ value) => [
    h("dt", {}, term),
    h("dd", {}, h("code", {}, plain(value))),
  ];
  return h(
    "section",
    { class: "slip" },
    h("h3", {}, h("bdi", {}, plain(real_name || name)), " ", h("small", {}, plain(student_id ?? ""))),
    h("dl", {}, ...line("League", id), ...line("Plays as", name), ...line("Token", token), ...line("Link", link)),
  );
}
