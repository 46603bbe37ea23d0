// The organiser's page: the list of courses, contests and leagues, beside one of them or the form for a new one.
import { call, hasCode, poll, wrongToken } from "../../lib/api.js";
import { fill, h, panel } from "../../lib/dom.js";
import { hasDrafts } from "../../lib/drafts.js";
import { plain } from "../../lib/format.js";
import { attempt, field, form, input, problemBox } from "../../lib/forms.js";
import { t } from "../../lib/locale.js";
import { setHeading, setLinks, showPage } from "../../lib/shell.js";
import { signOut } from "../../lib/storage.js";
import { organiserToken, takeLinkToken } from "../../lib/tokens.js";
import { askSignOut } from "../../parts/sign-out.js";
import { assistantsPanel } from "./assistants.js";
import { CoursePanel, newCourse } from "./course.js";
import { changeKeptTokens, countUnsaved } from "./new-tokens.js";
import { newTournament } from "./new-tournament.js";
import { askForRoom } from "./room.js";
import { REFRESH_MS, chosen, goTo, order, signedIn } from "./session.js";
import { Sidebar } from "./sidebar.js";
import { TournamentPanel } from "./tournament.js";

const WRONG_TOKEN = t("That is not the organiser’s token of this server.");

export async function show() {
  setHeading(t("Organiser"));
  const token = takeLinkToken() ?? organiserToken.get();
  try {
    if (token) return await signIn(token);
  } catch (error) {
    if (!hasCode(error, "unauthorized")) throw error;
    if (token) organiserToken.forget(token);
  }
  changeKeptTokens(() => []);
  const box = input({ type: "password", autocomplete: "current-password" });
  const hint = t("gnumber serve prints a link that signs you in, and says where the token is kept.");
  showPage(
    "message",
    panel(
      "sign-in",
      [t("Sign in")],
      token && h("p", { class: "problem" }, WRONG_TOKEN),
      form(t("Sign in"), () => signIn(box.value.trim()), field(t("The organiser’s token"), box, hint)),
    ),
  );
  box.focus();
}

/** @param {string} token */
async function signIn(token) {
  Object.assign(signedIn, await call("GET /v1/organiser", {}, { token }).catch(wrongToken(WRONG_TOKEN)));
  // A teacher who tries an assistant's link stays the organiser in her other tabs, and in new ones.
  if (signedIn.assistant && (await browserIsOrganisers())) organiserToken.setForTab(token);
  else organiserToken.set(token);
  setHeading(signedIn.name ? t("Assistant {name}", { name: plain(signedIn.name) }) : t("Organiser"));
  setLinks(!signedIn.assistant && [t("Assistants"), () => goTo("assistants")], [t("Sign out"), leave]);

  const { classic } = await call("GET /v1/server");
  const content = h("div");
  const sidebar = new Sidebar(
    h("button", { onclick: () => goTo("new=course") }, t("+ New course")),
    h("button", { onclick: () => goTo("new") }, t("+ New league")),
    h("button", { onclick: () => goTo("new=contest") }, t("+ New contest")),
    classic && h("button", { onclick: askForRoom }, t("+ New classic room")),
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
  poll(REFRESH_MS, () => Promise.all([sidebar.refresh(), checkToken(token)]));
}

/**
 * @param {AbortSignal} left Tells that the page has turned to something else.
 * @param {() => unknown} onOrder
 */
function chosenView(left, onOrder) {
  const league = chosen("league");
  if (league) return new TournamentPanel({ kind: "league", id: league }, left, onOrder).element;
  const contest = chosen("contest");
  if (contest) return new TournamentPanel({ kind: "contest", id: contest }, left, onOrder).element;
  const query = new URLSearchParams(location.search);
  const course = chosen("course");
  if (course && !query.has("new")) return new CoursePanel(course, left, onOrder).element;
  if (query.has("assistants") && !signedIn.assistant) return assistantsPanel();
  if (query.get("new") === "course") return newCourse();
  return newTournament(query.get("new") === "contest" ? "contest" : "league", chosen("from"), course);
}

async function browserIsOrganisers() {
  const token = organiserToken.ofBrowser();
  if (!token) return false;
  try {
    return !(await call("GET /v1/organiser", {}, { token })).assistant;
  } catch (error) {
    if (hasCode(error, "unauthorized")) return false;
    throw error;
  }
}

/**
 * A token that has been revoked or changed must not go on showing real names.
 * @param {string} token
 */
async function checkToken(token) {
  try {
    await order("GET /v1/organiser");
  } catch (error) {
    if (!hasCode(error, "unauthorized")) return;
    changeKeptTokens(() => []);
    organiserToken.forget(token);
    location.reload();
  }
}

function leave() {
  const unsaved = countUnsaved();
  if (!unsaved && !hasDrafts()) return signOut();
  const loss =
    unsaved > 0 &&
    t(
      [
        "{count} new token that you have not saved or printed will be lost.",
        "{count} new tokens that you have not saved or printed will be lost.",
      ],
      { count: unsaved },
    );
  askSignOut(t("Sign out?"), t("Sign out anyway"), loss);
}
