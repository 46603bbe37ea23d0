// The table of a contest: who sits in each of her leagues, and how to practise there.
import { h } from "../lib/dom.js";
import { sentences, t, tParts } from "../lib/locale.js";

/** @import { ContestInfo } from "#api" */

/** @param {ContestInfo} contest */
export function tableNote({ id, league, table }) {
  if (!table) return [];
  const { seats, classmates, practice_heats } = table;
  const seating = t("Each league has {seats} seats: you, {classmates} and {bots}.", {
    seats,
    classmates: t(["{count} classmate", "{count} classmates"], { count: classmates }),
    bots: t(["{count} built-in bot", "{count} built-in bots"], { count: seats - classmates - 1 }),
  });
  const length = t(["It lasts {count} round.", "It lasts {count} rounds."], { count: league.rounds });
  const practice = tParts(
    "With your token, {flag} plays {heats} heats at this table, with bots in your classmates’ seats.",
    { flag: h("code", {}, "--league practice"), heats: practice_heats },
  );
  const address = new URL(`/contests/${id}`, location.href);
  const offline = tParts("To see whether a change helps there, run {command}.", {
    command: h("code", {}, `gnumber compare OLD NEW --table ${address}`),
  });
  return [
    h("h3", {}, t("Your table")),
    h("p", {}, sentences(seating, length)),
    h("p", { class: "hint" }, ...practice),
    h("p", { class: "hint" }, ...offline),
  ];
}
