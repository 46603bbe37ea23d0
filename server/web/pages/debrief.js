// A league's debrief, for a projector.
import { LONG_LIMIT_MS, addressOf, call, hasCode } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/locale.js";
import { setHeading, setLinks, showMessage, showPage } from "../lib/shell.js";
import { present } from "../parts/screens.js";

/** @import { Screen } from "../parts/screens.js" */

/** @param {string} id */
export async function show(id) {
  const route = "GET /v1/leagues/{id}/debrief";
  setHeading(t("{name}: debrief", { name: id }));
  setLinks([t("Board"), `/leagues/${id}`]);
  showPage("message", h("p", { role: "status" }, t("Working out the debrief…")));
  /** @type {Screen[]} */
  let screens;
  try {
    // This route has another answer for each format, which /openapi.json cannot say.
    const answer = await call(route, { id, format: "screens" }, { limitMs: LONG_LIMIT_MS });
    screens = /** @type {Screen[]} */ (answer.screens);
  } catch (error) {
    if (!hasCode(error, "not_found")) throw error;
    return showMessage(t("There is no such league"), t("This server has no league {id}.", { id }));
  }
  if (!screens.length)
    return showMessage(t("Nothing to talk over yet"), t("Open this page again once a round has closed."));
  setLinks(
    [t("Board"), `/leagues/${id}`],
    [t("Report"), addressOf(route, { id, format: "html" })],
    [t("Players CSV"), addressOf(route, { id, format: "players.csv" })],
    [t("Rounds CSV"), addressOf(route, { id, format: "rounds.csv" })],
  );
  await present(screens);
}
