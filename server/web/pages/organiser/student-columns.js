// The columns of a class list or a gradebook.
import { plain } from "../../lib/format.js";
import { t } from "../../lib/locale.js";
import { ColumnPicker } from "../../parts/column-picker.js";

/** @import { Identity, TableRead } from "#api" */
/** @import { ColumnMenu } from "../../parts/column-picker.js" */

/** @type {ColumnMenu<TableRead>[]} */
const IDENTITY = [
  { key: "real_name", label: t("Real name"), column: ({ columns }) => columns.real_name[0] },
  { key: "real_name", label: t("Family name, if apart"), column: ({ columns }) => columns.real_name[1] },
  { key: "student_id", label: t("Student number"), column: ({ columns }) => columns.student_id },
];

/** @type {ColumnMenu<TableRead>[]} */
const SEATING = [
  { key: "section", label: t("Section"), column: ({ columns }) => columns.section },
  {
    key: "team",
    label: t("Team (public)"),
    none: t("A seat each"),
    column: ({ columns, teams }) => (teams ? columns.team : null),
  },
  {
    key: "display_name",
    label: t("Display name (public)"),
    none: t("Made up"),
    column: ({ columns }) => columns.display_name,
  },
];

/**
 * @param {() => unknown} onChange
 * @param {{ seating: boolean }} options Display names, teams and sections matter only for `seating`.
 */
export function studentColumns(onChange, { seating }) {
  return new ColumnPicker(onChange, seating ? [...IDENTITY, ...SEATING] : IDENTITY, ",");
}

/** @param {Identity & { name?: string | null }} student */
export function who({ real_name, student_id, name }) {
  const both = real_name && student_id && t("a student|{name}, {number}", { name: real_name, number: student_id });
  return plain(both || real_name || student_id || (name ?? ""));
}

/** @param {Identity[]} students */
export function whoAll(students) {
  return students.map(who).reduce((first, second) => t("students|{first}; {second}", { first, second }));
}
