// Importing a class list.
import { h } from "../../lib/dom.js";
import { fileButton, problemBox } from "../../lib/forms.js";
import { order } from "./session.js";

/**
 * @param {import("./session.js").Tournament} tournament
 * @param {(answer: { players: import("./new-tokens.js").Handout[], notes: string[] }) => void} onSeated
 */
export function classListButton({ route }, onSeated) {
  const problem = problemBox();
  const showNames = h("input", { type: "checkbox" });
  const seat = async (/** @type {File} */ file) =>
    onSeated(await order("POST", `${route}/roster?show_names=${showNames.checked}`, file));
  return h(
    "div",
    { class: "buttons" },
    h("label", { class: "choice" }, showNames, "Put real names on the board"),
    fileButton("Import a class list", problem, seat),
    problem,
  );
}
