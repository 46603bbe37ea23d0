// The organiser's page: the list of leagues and contests, beside one of them or the form for a new one.
import { call, hasCode, poll, wrongToken } from "../../lib/api.js";
import { fill, h, panel } from "../../lib/dom.js";
import { count, plain } from "../../lib/format.js";
import { ask, attempt, field, form, input, problemBox } from "../../lib/forms.js";
import { setHeading, setLinks, showPage } from "../../lib/shell.js";
import { organiserToken, reloadOnLinkToken, takeLinkToken } from "../../lib/tokens.js";
import { assistantsPanel } from "./assistants.js";
import { ContestPanel } from "./contest.js";
import { LeaguePanel } from "./league.js";
import { newContest } from "./new-contest.js";
import { newLeague } from "./new-league.js";
import { countUnsaved, forgetHandouts } from "./new-tokens.js";
import { askForRoom } from "./room.js";
import { REFRESH_MS, chosen, goTo, order, signedIn } from "./session.js";
import { Sidebar } from "./sidebar.js";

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
  forgetHandouts();
  const box = input({ type: "password", autocomplete: "current-password" });
  const hint = "gnumber serve prints a link that signs you in, and says where the token is kept.";
  showPage(
    "message",
    panel(
      "sign-in",
      ["Sign in"],
      token && h("p", { class: "problem" }, WRONG_TOKEN),
      form("Sign in", () => signIn(box.value.trim()), field("The organiser’s token", box, hint)),
    ),
  );
  box.focus();
}

/** @param {string} token */
async function signIn(token) {
  Object.assign(signedIn, await call("GET", "/v1/organiser", { token }).catch(wrongToken(WRONG_TOKEN)));
  organiserToken.set(token);
  setHeading(signedIn.name ? `Assistant ${plain(signedIn.name)}` : "Organiser");
  setLinks(!signedIn.assistant && ["Assistants", () => goTo("assistants")], ["Sign out", askSignOut]);

  const { classic } = await call("GET", "/v1/server");
  const content = h("div");
  const sidebar = new Sidebar(
    h("button", { onclick: () => goTo("new") }, "+ New league"),
    h("button", { onclick: () => goTo("new=contest") }, "+ New contest"),
    classic && h("button", { onclick: askForRoom }, "+ New classic room"),
  );
  showPage("organiser", sidebar.element, content);

  let view = new AbortController();
  function turn() {
    view.abort();
    view = new AbortController();
    const { signal } = view;
    const problem = problemBox();
    fill(content, problem);
    attempt(problem, async () => {
      const element = await chosenView(signal, () => sidebar.refresh());
      if (!signal.aborted) fill(content, element);
    })();
    sidebar.refresh();
  }
  addEventListener("popstate", turn);
  turn();
  poll(REFRESH_MS, () => Promise.all([sidebar.refresh(), checkToken()]));
}

/**
 * @param {AbortSignal} left Tells that the page has turned to something else.
 * @param {() => unknown} onOrder
 */
function chosenView(left, onOrder) {
  const [league, contest] = [chosen("league"), chosen("contest")];
  if (league) return new LeaguePanel(league, left, onOrder).element;
  if (contest) return new ContestPanel(contest, left, onOrder).element;
  const query = new URLSearchParams(location.search);
  if (query.has("assistants") && !signedIn.assistant) return assistantsPanel();
  return (query.get("new") === "contest" ? newContest : newLeague)(chosen("from"));
}

/** A token that has been revoked or changed must not go on showing real names. */
async function checkToken() {
  await order("GET", "/v1/organiser").catch((error) => hasCode(error, "unauthorized") && signOut());
}

function askSignOut() {
  const unsaved = countUnsaved();
  if (!unsaved) return signOut();
  const warning = `${count(unsaved, "new token")} that you have not saved or printed will be lost.`;
  ask("Sign out?", "Sign out anyway", signOut, h("p", {}, warning));
}

function signOut() {
  forgetHandouts();
  organiserToken.set(null);
  location.reload();
}
