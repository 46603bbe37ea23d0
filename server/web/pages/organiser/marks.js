// The grade sheet.
import { call } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { ask, attempt, problemBox } from "../../lib/forms.js";
import { download } from "./session.js";

/** @param {import("./session.js").Tournament} tournament */
export function gradeButtons({ id }) {
  const problem = problemBox();
  const sheet = attempt(problem, () => download(`/v1/grades?leagues=${id}`, `${id}-grades.csv`));
  return h(
    "div",
    { class: "buttons" },
    h("button", { class: "download", onclick: sheet }, "Grade sheet"),
    h("button", { onclick: attempt(problem, () => askLeagues(id)) }, "Grades over several leagues…"),
    problem,
  );
}

/** @param {string} current */
async function askLeagues(current) {
  /** @type {{ leagues: { id: string }[] }} */
  const { leagues } = await call("GET", "/v1/leagues");
  const boxes = leagues.reverse().map(({ id }) => h("input", { type: "checkbox", value: id, checked: id === current }));
  const save = () => {
    const chosen = boxes.filter((box) => box.checked).map((box) => box.value);
    if (!chosen.length) throw new Error("Tick at least one league.");
    return download(`/v1/grades?leagues=${chosen.join()}`, "grades.csv");
  };
  const choices = boxes.map((box) => h("label", { class: "choice" }, box, box.value));
  ask("Grades over several leagues", "Download", save, ...choices);
}
