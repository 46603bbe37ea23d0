// The organiser's page: the list of leagues, beside one league or the form for a new one.
import { call, hasCode, sleep, wrongToken } from "../../lib/api.js";
import { fill, h, panel, refill } from "../../lib/dom.js";
import { field, form, input } from "../../lib/forms.js";
import { setHeading, setLinks, showPage, stateBadge } from "../../lib/shell.js";
import { organiserToken, reloadOnLinkToken, takeLinkToken } from "../../lib/tokens.js";
import { createForm } from "./create.js";
import { goTo } from "./session.js";
import { LeaguePanel } from "./league.js";
import { askForRoom } from "./room.js";

/** @import { League } from "../../lib/types.js" */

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
  const list = h("ul");
  const content = h("div", { class: "desk" });
  const sidebar = h(
    "nav",
    { class: "sidebar", "aria-label": "Leagues" },
    h("button", { onclick: () => goTo(null) }, "+ New league"),
    classic && h("button", { onclick: askForRoom }, "+ New classic room"),
    list,
  );
  showPage("organiser", sidebar, content);

  /** @type {LeaguePanel | null} */
  let desk = null;
  /** @type {League[]} */
  let leagues = [];

  async function refreshList() {
    ({ leagues } = await call("GET", "/v1/leagues").catch(() => ({ leagues })));
    const current = chosenLeague();
    refill(list, [current, leagues.map(({ id, state }) => [id, state])], () =>
      leagues.map((league) => entry(league, league.id === current)),
    );
  }

  async function turn() {
    const id = chosenLeague();
    desk?.close();
    desk = id === null ? null : new LeaguePanel(id, refreshList);
    fill(content, desk?.element ?? createForm());
    await refreshList();
  }

  addEventListener("popstate", turn);
  await turn();
  void (async () => {
    for (;;) {
      await sleep(REFRESH_MS);
      await new Promise(requestAnimationFrame);
      await refreshList();
    }
  })();
}

function chosenLeague() {
  const id = new URLSearchParams(location.search).get("league");
  // It becomes part of routes that are called with the token, so a link must not be able to put anything else there.
  return id !== null && /^[a-z0-9-]+$/.test(id) ? id : null;
}

/**
 * @param {League} league
 * @param {boolean} current
 */
function entry({ id, state }, current) {
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    goTo(id);
  };
  return h(
    "li",
    {},
    h("a", { href: `?league=${id}`, "aria-current": current && "page", onclick }, h("span", {}, id), stateBadge(state)),
  );
}
