// Each student's mark against her result, so that the teacher sees gaps, crowds and runaway winners before she saves.
import { h } from "../../lib/dom.js";
import { t } from "../../lib/locale.js";
import { whoAll } from "./student-columns.js";

/** @import { GradebookMark } from "#api" */

/**
 * @param {{ marks: GradebookMark[], points: number, floor: number }} answer
 * @param {string} measure What the results are, such as "score".
 */
export function marksPlot({ marks, points, floor }, measure) {
  const results = marks.flatMap(({ result }) => result ?? []);
  if (!results.length) return null;
  const worst = Math.min(...results);
  const best = Math.max(...results);

  const area = h("div", { class: "area" });
  for (const level of new Set([0, floor, points])) {
    area.append(placed(h("span", { class: "level" }, h("span", {}, level)), 0, level / points));
  }
  for (const students of sameResults(marks)) {
    const { result, mark } = students[0];
    const hasPlayed = typeof result === "number";
    const names = whoAll(students);
    const title = hasPlayed
      ? t("{names}: {measure} {result}, mark {mark}", { names, measure, result: rounded(result), mark })
      : t("{names}: never played, mark {mark}", { names, mark });
    const crowd = students.length > 1 && h("span", {}, `×${students.length}`);
    const dot = h("span", { class: hasPlayed ? "student" : "student absent", title }, crowd);
    area.append(placed(dot, hasPlayed ? shareOf(result, worst, best) : 0, mark / points));
  }

  const absent = marks.length - results.length;
  const label = t(
    [
      "The marks of {count} student, by {measure}. The table below has each.",
      "The marks of {count} students, by {measure}. The table below has each.",
    ],
    { count: marks.length, measure },
  );
  return h(
    "figure",
    { class: "marks-plot" },
    h("div", { role: "img", "aria-label": label }, area),
    h(
      "figcaption",
      {},
      h("span", {}, rounded(worst)),
      h(
        "span",
        {},
        t("Mark by {measure}", { measure }),
        absent > 0 && ` ${t("(○ never played: {absent})", { absent })}`,
      ),
      h("span", {}, rounded(best)),
    ),
  );
}

/**
 * Students with one result share a dot, which must say how many they are.
 * @param {GradebookMark[]} marks
 */
function sameResults(marks) {
  /** @type {Map<GradebookMark["result"], GradebookMark[]>} */
  const byResult = new Map();
  for (const student of marks) byResult.set(student.result, [...(byResult.get(student.result) ?? []), student]);
  return byResult.values();
}

/**
 * @param {number} result
 * @param {number} worst
 * @param {number} best
 */
function shareOf(result, worst, best) {
  return best > worst ? (result - worst) / (best - worst) : 1;
}

/**
 * @param {HTMLElement} element
 * @param {number} across From 0 at the left to 1 at the right.
 * @param {number} up From 0 at the bottom to 1 at the top.
 */
function placed(element, across, up) {
  element.style.left = `${100 * across}%`;
  element.style.bottom = `${100 * up}%`;
  return element;
}

/** @param {number} result */
export function rounded(result) {
  return Number(result.toFixed(2));
}
