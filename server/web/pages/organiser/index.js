// The organiser's page: the list of leagues, beside one league or the form for a new one.
import { call, hasCode, poll, wrongToken } from "../../lib/api.js";
import { fill, h, panel } from "../../lib/dom.js";
import { field, form, input } from "../../lib/forms.js";
import { setHeading, setLinks, showPage } from "../../lib/shell.js";
import { organiserToken, reloadOnLinkToken, takeLinkToken } from "../../lib/tokens.js";
import { createForm } from "./create.js";
import { chosen, goTo } from "./session.js";
import { LeaguePanel } from "./league.js";
import { askForRoom } from "./room.js";
import { Sidebar } from "./sidebar.js";

const REFRESH_MS = 2000;
const WRONG_TOKEN = "That is not the organiser’s token of this server.";

export async function show() {
  setHeading("Organiser");
  reloadOnLinkToken();
  const token = takeLinkToken() ?? organiserToken.get();
  try {
    if (token) return await signIn(token);
  } catch (error) {
    if (!hasCode(error, "unauthorized")) throw error;
    if (token === organiserToken.get()) organiserToken.set(null);
  }
  const box = input({ type: "password", autocomplete: "current-password" });
  const hint = "gnumber serve prints a link that signs you in, and says where the token is kept.";
  showPage(
    "message",
    panel(
      "door",
      ["Sign in"],
      token && h("p", { class: "problem" }, WRONG_TOKEN),
      form("Sign in", () => signIn(box.value.trim()), field("The organiser’s token", box, hint)),
    ),
  );
  box.focus();
}

/** @param {string} token */
async function signIn(token) {
  await call("GET", "/v1/organiser", { token }).catch(wrongToken(WRONG_TOKEN));
  organiserToken.set(token);
  setLinks([
    "Sign out",
    () => {
      organiserToken.set(null);
      location.reload();
    },
  ]);

  const { classic } = await call("GET", "/v1/server");
  const content = h("div");
  const sidebar = new Sidebar(
    h("button", { onclick: () => goTo("new") }, "+ New league"),
    classic && h("button", { onclick: askForRoom }, "+ New classic room"),
  );
  showPage("organiser", sidebar.element, content);

  /** @type {LeaguePanel | null} */
  let open = null;
  function turn() {
    const id = chosen("league");
    open?.close();
    open = id === null ? null : new LeaguePanel(id, () => sidebar.refresh());
    fill(content, open?.element ?? createForm());
    sidebar.refresh();
  }
  addEventListener("popstate", turn);
  turn();
  poll(REFRESH_MS, () => sidebar.refresh());
}
