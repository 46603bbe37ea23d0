// The grade sheet, and marks filled into a learning platform's gradebook.
import { call } from "../../lib/api.js";
import { fill, h, table } from "../../lib/dom.js";
import { isolated, plain } from "../../lib/format.js";
import { ask, attempt, dialog, field, fileButton, form, input, problemBox, save } from "../../lib/forms.js";
import { t } from "../../lib/locale.js";
import { copyOf, noteList } from "../../parts/column-picker.js";
import { choiceControl, fields, numberControl, readControls } from "./controls.js";
import { marksPlot, rounded } from "./marks-plot.js";
import { download, order } from "./session.js";
import { studentColumns, who, whoAll } from "./student-columns.js";

/** @import { GradebookMark, Marks } from "#api" */
/** @import { Tournament } from "../../lib/feed.js" */

/** @type {Record<string, { heading: string, measure: string }>} What marks follow, over a column and in a sentence. */
const MEASURES = {
  score: { heading: t("Score"), measure: t("a measure|score") },
  percentile: { heading: t("Percentile"), measure: t("a measure|percentile") },
  participation: { heading: t("Participation"), measure: t("a measure|participation") },
};

/** @type {Record<string, string>} */
const CLUES = { number: t("matched by|number"), login: t("matched by|login"), name: t("matched by|name") };

/** @param {Tournament} tournament */
export function gradeButtons(tournament) {
  const { kind, id } = tournament;
  const problem = problemBox();
  const graded = kind === "league" ? { leagues: id } : { contest: id };
  /**
   * @param {string} label
   * @param {"csv" | "xlsx"} format
   */
  function sheet(label, format) {
    const get = () => download(`${id}-grades.${format}`, "GET /v1/grades", { ...graded, format });
    return h("button", { class: "download", onclick: attempt(problem, get) }, label);
  }
  return h(
    "div",
    { class: "buttons" },
    h("button", { onclick: attempt(problem, () => openGradebook(tournament)) }, t("Marks for your gradebook…")),
    sheet(t("Grade sheet for Excel"), "xlsx"),
    sheet(t("Grade sheet as CSV"), "csv"),
    kind === "league" &&
      h("button", { onclick: attempt(problem, () => askSheet(id)) }, t("Grades over several leagues…")),
    problem,
  );
}

/** @param {string} current */
async function leagueChoice(current) {
  const { leagues } = await call("GET /v1/leagues");
  const ids = new Set([...leagues.map(({ id }) => id).reverse(), current]);
  const boxes = [...ids].map((id) => h("input", { type: "checkbox", value: id, checked: id === current }));
  const read = () => {
    const chosen = boxes.filter((box) => box.checked).map((box) => box.value);
    if (!chosen.length) throw new Error(t("Tick at least one league."));
    return chosen.join();
  };
  const labels = boxes.map((box) => h("label", { class: "choice" }, box, box.value));
  const group = { class: "league-choice", role: "group", "aria-label": t("Leagues") };
  return { element: h("div", group, h("strong", {}, t("Leagues")), ...labels), read };
}

/** @param {string} current */
async function askSheet(current) {
  const leagues = await leagueChoice(current);
  const format = choiceControl(t("File"), "", [
    ["csv", "CSV"],
    ["xlsx", t("Excel workbook")],
  ]);
  const get = () =>
    download(`grades.${format.read()}`, "GET /v1/grades", { leagues: leagues.read(), format: format.read() });
  ask(t("Grades over several leagues"), t("Download"), get, leagues.element, format.element);
}

/** @param {Tournament} tournament */
async function openGradebook({ kind, id }) {
  const leagues = kind === "league" ? await leagueChoice(id) : null;
  /** @type {File} */
  let gradebook;
  const problem = problemBox();
  const fileName = h("span", { class: "hint" }, t("Export it from Canvas, Moodle, Brightspace or Blackboard."));
  const headings = h("datalist", { id: "gradebook-headings" });
  const column = input({ list: headings.id });
  const controls = {
    column: {
      element: field(t("Column"), column, t("One of the gradebook's, or a new one.")),
      read: () => column.value,
      write: () => {},
    },
    points: numberControl(t("the best mark|Points"), t("The best mark. If empty, what the gradebook says."), {
      optional: true,
    }),
    floor: numberControl(t("Floor"), t("The lowest mark of those who played. If empty, half."), { optional: true }),
    by: choiceControl(t("Marks follow"), t("A missed round has the percentile 0."), [
      ["score", t("Score")],
      ["rank", t("Rank")],
      ["percentile", t("Percentile")],
      ["participation", t("Participation")],
    ]),
  };

  const outcome = h("div", { class: "outcome-of-file" });
  // Marks must never stay on show beside other settings than those that gave them.
  let version = 0;
  const forget = () => {
    version++;
    fill(outcome);
  };
  const read = async () => {
    forget();
    const { table } = await order("POST /v1/roster/preview", picker.picks, gradebook);
    picker.show(table);
    const cells = table.top.find(({ row }) => row === table.header_row)?.cells ?? [];
    fill(headings, ...cells.map((value) => h("option", { value })));
    columns.open ||= !table.header_row || !table.columns.real_name.length;
    settings.hidden = false;
  };
  const picker = studentColumns(() => attempt(problem, read)(), { seating: false });
  const columns = h("details", {}, h("summary", {}, t("How the gradebook was read")), picker.element);
  const choose = async (/** @type {File} */ file) => {
    forget();
    settings.hidden = true;
    fill(fileName, plain(file.name));
    gradebook = await copyOf(file);
    picker.picks = {};
    await read();
  };
  const show = async () => {
    forget();
    const graded = leagues ? { leagues: leagues.read() } : { contest: id };
    const query = { ...graded, ...readControls(controls), ...picker.picks, column: column.value };
    const asked = version;
    const marks = await order("POST /v1/gradebook", query, gradebook);
    if (asked !== version) return;
    fill(outcome, ...describe(marks, controls.by.read()), saveButtons(marks, gradebook.name));
    outcome.scrollIntoView({ block: "nearest" });
  };
  const settings = form(
    t("for a gradebook|Show the marks"),
    show,
    columns,
    leagues?.element,
    fields(controls),
    headings,
  );
  settings.hidden = true;
  settings.addEventListener("input", forget);
  const chooser = h("div", { class: "buttons" }, fileButton(t("Choose the gradebook"), problem, choose), fileName);
  dialog(t("Marks for your gradebook"), chooser, problem, settings, outcome).classList.add("wide", "file-dialog");
}

/**
 * @param {Marks} answer
 * @param {string} by What the marks follow.
 */
function describe(answer, by) {
  const { column, new_column, marks } = answer;
  const { heading, measure } = MEASURES[by === "rank" ? "score" : by];
  const values = { count: marks.length, column: isolated(column) };
  const summary = new_column
    ? t(["{count} mark in the new column “{column}”.", "{count} marks in the new column “{column}”."], values)
    : t(["{count} mark in the column “{column}”.", "{count} marks in the column “{column}”."], values);
  const headings = [
    t("Student"),
    t("Played as"),
    t("Matched by"),
    `#${t("Rank")}`,
    `#${heading}`,
    `#${t("a mark|Before")}`,
    `#${t("Mark")}`,
  ];
  return [
    h("p", { role: "status" }, h("strong", {}, summary)),
    marksPlot(answer, measure),
    noteList([...peopleToCheck(answer), ...answer.notes]),
    h("div", { class: "scroller", tabindex: 0 }, table(headings, h("tbody", {}, ...marks.map(markRow)))),
  ];
}

/** @param {Marks} answer */
function peopleToCheck({ same_hand_ins, unmarked, only_in_gradebook, not_in_gradebook }) {
  return [
    ...same_hand_ins.map((students) =>
      t("The same file was handed in by: {students}.", { students: whoAll(students) }),
    ),
    ...unmarked.map((student) =>
      t("No mark for {student}: {reason}.", { student: who(student), reason: plain(student.reason) }),
    ),
    ...only_in_gradebook.map((student) =>
      t("No match, so left as it was: row {row}, {student}.", { row: String(student.row), student: who(student) }),
    ),
    ...not_in_gradebook.map((student) =>
      t("Not found in the gradebook: {student}, whose mark is {mark}.", { student: who(student), mark: student.mark }),
    ),
  ];
}

/** @param {GradebookMark} student */
function markRow(student) {
  const { name, matched_by, rank, result, before, mark } = student;
  const texts = [who(student), name, CLUES[matched_by] ?? matched_by];
  const figures = [rank ?? t("never played"), typeof result === "number" ? rounded(result) : "", before, mark];
  return h(
    "tr",
    {},
    ...texts.map((text) => h("td", {}, plain(text))),
    ...figures.map((figure) => h("td", { class: "number" }, plain(String(figure)))),
  );
}

/**
 * A platform imports only text, so its workbook is saved as CSV. The teacher's own workbook stays one.
 * @param {Marks} answer
 * @param {string} fileName The gradebook's.
 */
function saveButtons({ file, csv, platform }, fileName) {
  const copyName = fileName.replace(/(\.\w+)?$/, "-marks$1");
  const csvName = fileName.replace(/(\.\w+)?$/, "-marks.csv");
  const label = t("Save the filled gradebook");
  const buttons = [];
  if (csv && (platform || !file)) {
    buttons.push(saveButton(label, csvName, csv));
  } else if (file) {
    buttons.push(saveButton(label, copyName, file));
    if (csv) buttons.push(saveButton(t("Save as CSV, for a learning platform"), csvName, csv));
  }
  buttons[0]?.classList.add("primary");
  const hint = platform && h("span", { class: "hint" }, t("Then upload it to {platform}.", { platform }));
  return h("div", { class: "buttons" }, ...buttons, hint);
}

/**
 * @param {string} label
 * @param {string} fileName
 * @param {string} base64
 */
function saveButton(label, fileName, base64) {
  const contents = new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);
  return h("button", { class: "download", onclick: () => save(fileName, contents) }, label);
}
