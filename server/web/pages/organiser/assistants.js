// Named tokens for teaching assistants.
import { fill, h, panel, table } from "../../lib/dom.js";
import { dayAndTime, isolated, plain } from "../../lib/format.js";
import { ask, dialog, field, form, input, rowButton } from "../../lib/forms.js";
import { t } from "../../lib/locale.js";
import { onlyHereHint } from "../../parts/join.js";
import { codeList } from "./slips.js";
import { order } from "./session.js";

/** @import { Assistant, NewAssistant } from "#api" */

export async function assistantsPanel() {
  const list = h("div");
  const name = input({ name: "name" });

  async function load() {
    const { assistants } = await order("GET /v1/assistants");
    fill(
      list,
      assistants.length > 0 && table([t("Name"), t("Since"), t("Actions")], h("tbody", {}, ...assistants.map(row))),
    );
  }

  /** @param {Assistant} assistant */
  function row({ name, created }) {
    const revoke = async () => {
      await order("DELETE /v1/assistants/{name}", { name });
      await load();
    };
    const onclick = () =>
      ask(
        t("Revoke {name}?", { name: isolated(name) }),
        t("Revoke"),
        revoke,
        h("p", {}, t("The link and token stop working at once. The logs keep what was done with them.")),
      );
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, h("bdi", {}, plain(name))),
      h("td", {}, dayAndTime(created)),
      h("td", { class: "actions" }, rowButton(t("Revoke"), name, onclick)),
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
    [t("Assistants")],
    h(
      "p",
      {},
      t(
        "Assistants can do all that you can, except delete a league or contest and manage assistants. They see real names and grades. The log says who did what.",
      ),
    ),
    list,
    form(t("Add an assistant"), add, field(t("The assistant’s name"), name)),
  );
}

/** @param {NewAssistant} assistant */
function showOnce({ name, token, link }) {
  dialog(
    t("The link for {name}", { name: isolated(name) }),
    h(
      "p",
      {},
      t("Send it privately. It is shown only now. If it is lost, revoke this assistant and add the name again."),
    ),
    onlyHereHint(link),
    // Out of sight until asked for, in case the room is watching.
    h(
      "details",
      {},
      h("summary", {}, t("Show on this screen")),
      h("div", { class: "slip" }, codeList({ [t("Link")]: link, [t("Token")]: token })),
    ),
  ).classList.add("wide");
}
