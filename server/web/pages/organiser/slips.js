// The dialog that hands out new tokens: as a spreadsheet, or as slips with a QR code.
import { fill, h } from "../../lib/dom.js";
import { plain } from "../../lib/format.js";
import { attempt, dialog, problemBox } from "../../lib/forms.js";
import { t } from "../../lib/locale.js";
import { onlyHereHint } from "../../parts/join.js";
import { download, order } from "./session.js";

/** @import { Handout } from "#api" */
/** @import { Owner } from "./session.js" */

/** So many links fit well in one request. */
const QR_BATCH = 200;

/**
 * @param {Owner} owner
 * @param {Handout[]} handouts At least one.
 * @param {string[]} notes
 * @param {() => void} onSaved Called once she has them outside this tab.
 */
export function showSlips(owner, handouts, notes, onSaved) {
  const problem = problemBox();
  const slips = h("div");
  // They are out of sight until she asks, in case the room is watching.
  const summary = h("summary", { onclick: () => attempt(problem, reveal)() }, t("Show on this screen"));
  const folder = h("details", { class: "slips" }, summary, slips);
  const question = h("p", { class: "buttons", role: "status" });

  async function drawSlips() {
    if (slips.hasChildNodes()) return;
    const codes = await qrCodes(handouts.map(({ link }) => link));
    fill(slips, ...handouts.map((handout, index) => slip(owner, handout, codes[index])));
  }

  async function reveal() {
    await drawSlips();
    if (handouts.length === 1) askIfSaved(t("Has it been scanned or copied down?"), t("Yes, it is handed out"));
  }

  async function printSlips() {
    await drawSlips();
    await Promise.all([...slips.querySelectorAll("img")].map((image) => image.decode()));
    const wasOpen = folder.open;
    folder.open = true;
    print();
    folder.open = wasOpen;
    // A browser does not tell a page whether the printing was cancelled.
    askIfSaved(t("Did the slips come out?"), t("Yes, they are printed"));
  }

  /**
   * @param {string} text
   * @param {string} answer
   */
  function askIfSaved(text, answer) {
    fill(question, h("strong", {}, text), h("button", { onclick: markSaved }, answer));
  }

  function markSaved() {
    fill(question);
    onSaved();
  }

  /**
   * @param {string} label
   * @param {"xlsx" | "csv"} format
   */
  function sheetButton(label, format) {
    const onclick = attempt(problem, async () => {
      await download(`${owner.id}-tokens.${format}`, "POST /v1/tokens/sheet", { format }, { players: handouts });
      markSaved();
    });
    return h("button", { class: "download", onclick }, label);
  }

  dialog(
    t(["{count} token to hand out", "{count} tokens to hand out"], { count: handouts.length }),
    ...notes.map(noteLine),
    h("p", {}, t("Save or print them before you close this tab: the server cannot show them again.")),
    h(
      "div",
      { class: "buttons" },
      h("button", { class: "primary", onclick: attempt(problem, printSlips) }, t("Print slips")),
      sheetButton(t("Save for Excel"), "xlsx"),
      sheetButton(t("Save as CSV"), "csv"),
    ),
    question,
    onlyHereHint(handouts[0].link),
    problem,
    folder,
  ).classList.add("wide");
}

/** @param {string} note */
export function noteLine(note) {
  return h("p", {}, h("strong", {}, t("Note: ")), plain(note));
}

/**
 * @param {string[]} links
 * @returns {Promise<string[]>} SVG pictures.
 */
async function qrCodes(links) {
  const codes = [];
  for (let start = 0; start < links.length; start += QR_BATCH) {
    const texts = links.slice(start, start + QR_BATCH);
    const { svgs } = await order("POST /v1/qr", {}, { texts }, { long: true });
    codes.push(...svgs);
  }
  return codes;
}

/**
 * @param {Owner} owner
 * @param {Handout} handout
 * @param {string} qr The link, as an SVG picture.
 */
function slip({ kind, id }, { name, real_name, student_id, token, link }, qr) {
  const title = { course: t("Course"), league: t("League"), contest: t("Contest") }[kind];
  return h(
    "section",
    { class: "slip" },
    h("h3", {}, h("bdi", {}, plain(real_name || name)), " ", h("small", {}, plain(student_id ?? ""))),
    codeList({ [title]: id, [t("Plays as")]: name, [t("Token")]: token, [t("Link")]: link }),
    h("img", { src: `data:image/svg+xml,${encodeURIComponent(qr)}`, alt: t("QR code of the link") }),
  );
}

/** @param {Record<string, string>} facts Each value is selected whole by one click. */
export function codeList(facts) {
  const list = h("dl");
  for (const [term, value] of Object.entries(facts))
    list.append(h("dt", {}, term), h("dd", {}, h("code", {}, plain(value))));
  return list;
}
