// Named tokens for teaching assistants.
import { fill, h, panel, table } from "../../lib/dom.js";
import { dayAndTime, isolated, plain } from "../../lib/format.js";
import { ask, dialog, field, form, input, rowButton } from "../../lib/forms.js";
import { onlyHereHint } from "../../parts/join.js";
import { codeList } from "./slips.js";
import { order } from "./session.js";

/** @import { Assistant, NewAssistant } from "#api" */

export async function assistantsPanel() {
  const list = h("div");
  const name = input({ name: "name" });

  async function load() {
    const { assistants } = await order("GET /v1/assistants");
    fill(list, assistants.length > 0 && table(["Name", "Since", "Actions"], h("tbody", {}, ...assistants.map(row))));
  }

  /** @param {Assistant} assistant */
  function row({ name, created }) {
    const revoke = async () => {
      await order("DELETE /v1/assistants/{name}", { name });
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
      h("td", { class: "actions" }, rowButton("Revoke", name, onclick)),
    );
  }

  async function add() {
    try {
      showOnce(await order("POST /v1/assistants", {}, { name: name.value }));
      name.value = "";
    } finally {
      // If the answer was lost, the list shows the assistant, who can then be revoked and added again.
      await load();
    }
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

/** @param {NewAssistant} assistant */
function showOnce({ name, token, link }) {
  dialog(
    `The link for ${isolated(name)}`,
    h("p", {}, "Send it privately. It is shown only now. If it is lost, revoke this assistant and add the name again."),
    onlyHereHint(link),
    // Out of sight until asked for, in case the room is watching.
    h(
      "details",
      {},
      h("summary", {}, "Show on this screen"),
      h("div", { class: "slip" }, codeList({ Link: link, Token: token })),
    ),
  ).classList.add("wide");
}
