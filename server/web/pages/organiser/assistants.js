// Named tokens for teaching assistants.
import { fill, h, panel, table } from "../../lib/dom.js";
import { dayAndTime, isolated, plain } from "../../lib/format.js";
import { ask, dialog, field, form, input } from "../../lib/forms.js";
import { onlyHereHint } from "../../parts/join.js";
import { order } from "./session.js";

/** @typedef {{ name: string, created: string }} Assistant */

export async function assistantsPanel() {
  const list = h("div");
  const name = input({ name: "name" });

  async function load() {
    /** @type {{ assistants: Assistant[] }} */
    const { assistants } = await order("GET", "/v1/assistants");
    fill(list, assistants.length > 0 && table(["Name", "Since", "Actions"], h("tbody", {}, ...assistants.map(row))));
  }

  /** @param {Assistant} assistant */
  function row({ name, created }) {
    const revoke = async () => {
      await order("DELETE", `/v1/assistants/${encodeURIComponent(name)}`);
      await load();
    };
    const onclick = () =>
      ask(
        `Revoke ${isolated(name)}?`,
        "Revoke",
        revoke,
        h("p", {}, "The link and token stop working at once. The logs keep what was done with them."),
      );
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, h("bdi", {}, plain(name))),
      h("td", {}, dayAndTime(created)),
      h(
        "td",
        { class: "actions" },
        h("button", { class: "small", "aria-label": `Revoke: ${name}`, onclick }, "Revoke"),
      ),
    );
  }

  async function add() {
    showOnce(await order("POST", "/v1/assistants", { name: name.value }));
    name.value = "";
    await load();
  }

  await load();
  return panel(
    "assistants",
    ["Assistants"],
    h(
      "p",
      {},
      "Assistants can do all that you can, except delete a league or contest and manage assistants. They see real names and grades. The log says who did what.",
    ),
    list,
    form("Add an assistant", add, field("The assistant’s name", name)),
  );
}

/** @param {{ name: string, token: string, link: string }} assistant */
function showOnce({ name, token, link }) {
  const line = (/** @type {string} */ term, /** @type {string} */ value) => [
    h("dt", {}, term),
    h("dd", {}, h("code", {}, value)),
  ];
  dialog(
    `The link for ${isolated(name)}`,
    h("p", {}, "Send it privately. It is shown only now. If it is lost, revoke this assistant and add the name again."),
    onlyHereHint(link),
    // Out of sight until asked for, in case the room is watching.
    h(
      "details",
      {},
      h("summary", {}, "Show on this screen"),
      h("div", { class: "slip" }, h("dl", {}, ...line("Link", link), ...line("Token", token))),
    ),
  ).classList.add("wide");
}
