// Handing out new tokens: as a spreadsheet, or as slips with a QR code.
import { fill, h, refill } from "../../lib/dom.js";
import { count, plain } from "../../lib/format.js";
import { attempt, dialog, problemBox } from "../../lib/forms.js";
import { onlyHereHint } from "../../parts/join.js";
import { countUnsaved, keepHandouts, keptHandouts } from "./new-tokens.js";
import { download, order } from "./session.js";

/** @import { Handout } from "./new-tokens.js" */
/** @import { Tournament } from "./session.js" */

/** So many links fit well in one request. */
const QR_BATCH = 200;

export class Handouts {
  #line = h("div");
  #problem = problemBox();
  element = h("div", { class: "stack new-tokens" }, this.#line, this.#problem);
  #tournament;

  /** @param {Tournament} tournament */
  constructor(tournament) {
    this.#tournament = tournament;
    this.#render();
  }

  /**
   * @param {Handout[]} handouts
   * @param {string[]} [notes] What the import guessed or skipped.
   */
  add(handouts, notes = []) {
    const { id } = this.#tournament;
    keepHandouts(id, [...keptHandouts(id), ...handouts]);
    this.#render();
    this.#show(handouts, notes);
  }

  /**
   * Drops the tokens that have been replaced or removed, here or elsewhere, and follows changes of name.
   * @param {{ name: string }[]} roster By seat.
   */
  async check(roster) {
    const { id, route } = this.#tournament;
    const tokens = keptHandouts(id).map(({ token }) => token);
    const { live } = tokens.length ? await order("POST", `${route}/tokens/check`, { tokens }) : { live: [] };
    const dead = new Set(tokens.filter((_, index) => !live[index]));
    const alive = keptHandouts(id).filter(({ token }) => !dead.has(token));
    keepHandouts(
      id,
      alive.map((handout) => ({ ...handout, name: roster[handout.seat]?.name ?? handout.name })),
    );
    this.#render();
  }

  #render() {
    const { id, route } = this.#tournament;
    const [kept, unsaved] = [keptHandouts(id).length, countUnsaved(id)];
    const showAgain = attempt(this.#problem, async () => {
      await this.check((await order("GET", `${route}/roster`)).players);
      if (!keptHandouts(id).length) throw new Error("Those tokens have been replaced or removed since.");
      // The server may have been restarted on another network.
      const { http_url } = await order("GET", "/v1/server");
      const relinked = (/** @type {Handout} */ handout) => ({
        ...handout,
        link: handout.link.replace(/^.*(?=\/home#)/, () => http_url),
      });
      this.#show(keptHandouts(id).map(relinked), []);
    });
    refill(this.#line, [kept, unsaved], () => [
      kept > 0 &&
        h(
          "p",
          { class: unsaved ? "buttons notice warning" : "buttons" },
          unsaved > 0 && h("strong", {}, `${count(unsaved, "new token")} not yet saved or printed`),
          h("button", { onclick: showAgain }, "Show the new tokens again"),
        ),
    ]);
  }

  /**
   * @param {Handout[]} handouts
   * @param {string[]} notes
   */
  #show(handouts, notes) {
    const { id } = this.#tournament;
    const problem = problemBox();
    const markSaved = () => {
      const tokens = new Set(handouts.map(({ token }) => token));
      keepHandouts(
        id,
        keptHandouts(id).map((kept) => (tokens.has(kept.token) ? { ...kept, saved: true } : kept)),
      );
      this.#render();
    };
    const saveSheet = (/** @type {string} */ format) =>
      attempt(problem, async () => {
        await download(`/v1/tokens/sheet?format=${format}`, `${id}-tokens.${format}`, { players: handouts });
        markSaved();
      });

    const slips = h("div");
    const drawSlips = async () => {
      if (slips.hasChildNodes()) return;
      const codes = await qrCodes(handouts.map(({ link }) => link));
      fill(slips, ...handouts.map((handout, index) => slip(this.#tournament, handout, codes[index])));
    };
    const reveal = attempt(problem, async () => {
      await drawSlips();
      // A single one is copied down or scanned from the screen.
      if (handouts.length === 1) markSaved();
    });
    // Out of sight until asked for, in case the room is watching.
    const folder = h(
      "details",
      { class: "slips", ontoggle: () => reveal() },
      h("summary", {}, "Show on this screen"),
      slips,
    );
    const printSlips = attempt(problem, async () => {
      await drawSlips();
      await Promise.all([...slips.querySelectorAll("img")].map((image) => image.decode()));
      const wasOpen = folder.open;
      folder.open = true;
      print();
      folder.open = wasOpen;
      markSaved();
    });

    dialog(
      `${count(handouts.length, "token")} to hand out`,
      ...notes.map((note) => h("p", {}, h("strong", {}, "Note: "), plain(note))),
      handouts.length > 0 &&
        h("p", {}, "Save or print them before you close this tab: the server cannot show them again."),
      handouts.length > 0 &&
        h(
          "div",
          { class: "buttons" },
          h("button", { class: "primary", onclick: printSlips }, "Print slips"),
          h("button", { class: "download", onclick: saveSheet("xlsx") }, "Save for Excel"),
          h("button", { class: "download", onclick: saveSheet("csv") }, "Save as CSV"),
        ),
      handouts.length > 0 && onlyHereHint(handouts[0].link),
      problem,
      handouts.length > 0 && folder,
    ).classList.add("wide");
  }
}

/**
 * @param {string[]} links
 * @returns {Promise<string[]>} SVG pictures.
 */
async function qrCodes(links) {
  const codes = [];
  for (let start = 0; start < links.length; start += QR_BATCH)
    codes.push(
      ...(await order("POST", "/v1/qr", { texts: links.slice(start, start + QR_BATCH) }, { long: true })).svgs,
    );
  return codes;
}

/**
 * @param {Tournament} tournament
 * @param {Handout} handout
 * @param {string} qr The link, as an SVG picture.
 */
function slip({ kind, id }, { name, real_name, student_id, token, link }, qr) {
  const facts = { [kind === "league" ? "League" : "Contest"]: id, "Plays as": name, Token: token, Link: link };
  const lines = Object.entries(facts).flatMap(([term, value]) => [
    h("dt", {}, term),
    h("dd", {}, h("code", {}, plain(value))),
  ]);
  return h(
    "section",
    { class: "slip" },
    h("h3", {}, h("bdi", {}, plain(real_name || name)), " ", h("small", {}, plain(student_id ?? ""))),
    h("dl", {}, ...lines),
    h("img", { src: `data:image/svg+xml,${encodeURIComponent(qr)}`, alt: "QR code of the link" }),
  );
}
