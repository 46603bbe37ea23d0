// A student's own page, which her personal link opens all term: what she plays now, what she played, and her token.
import { call, hasCode, poll, wrongToken } from "../lib/api.js";
import { arrange, h, panel, refill, table } from "../lib/dom.js";
import { STATE_ORDER, failure } from "../lib/explain.js";
import { plain, whole } from "../lib/format.js";
import { field, form, input } from "../lib/forms.js";
import { t } from "../lib/locale.js";
import { setHeading, setLinks, showPage } from "../lib/shell.js";
import { keepsAnything } from "../lib/storage.js";
import { guestToken, homeToken, personalToken, seatToken, takeLinkToken } from "../lib/tokens.js";
import { NoticeBand } from "../parts/notice.js";
import { OwnContest, OwnLeague, lookBack } from "../parts/own-cards.js";
import { askSignOut } from "../parts/sign-out.js";

/** @import { Home, HomeContest, HomeLeague } from "#api" */

const REFRESH_MS = 3000;
const UNKNOWN = t("No seat has this token. It may have been replaced: ask the organiser for your new link.");

export function show() {
  setHeading(t("My home"));
  const linkToken = takeLinkToken();
  // It is kept at once, since it has left the address and the server may be slow to answer.
  if (linkToken) personalToken.set(linkToken);
  const token = homeToken();
  if (token) follow(token);
  else askForToken(false);
}

function askToSignOut() {
  askSignOut(t("Sign out?"), t("Sign out"), t("Your personal link brings you back."));
}

/** @param {boolean} wasRefused */
function askForToken(wasRefused) {
  const box = input({ type: "password" });
  const open = async () => {
    const token = box.value.trim();
    await call("GET /v1/home", {}, { token }).catch(wrongToken(UNKNOWN));
    personalToken.set(token);
    follow(token);
  };
  setHeading(t("My home"));
  setLinks(keepsAnything() && [t("Sign out"), askToSignOut]);
  showPage(
    "message",
    panel(
      "sign-in",
      [t("Open your home")],
      wasRefused && h("p", { class: "problem" }, UNKNOWN),
      h("p", {}, t("Open the personal link that the organiser gave you, or paste your token.")),
      form(t("Continue"), open, field(t("Token"), box)),
    ),
  );
}

/** @param {string} token */
function follow(token) {
  const page = new HomePage(token);
  const refused = new AbortController();
  const refresh = async () => {
    try {
      page.update(await call("GET /v1/home", {}, { token }));
    } catch (error) {
      if (!hasCode(error, "unauthorized")) return page.update(null, error);
      refused.abort();
      personalToken.forget(token);
      guestToken.forget(token);
      askForToken(true);
    }
  };
  poll(REFRESH_MS, refresh, refused.signal);
}

class HomePage {
  #notices = new NoticeBand();
  #present = h("div", { class: "stack" });
  #past = h("div", { class: "stack" });
  #pastLeagues = h("tbody");
  #results = panel(
    "past",
    [t("Past leagues")],
    table([t("League"), `#${t("Rank")}`, `#${t("Score")}`, ""], this.#pastLeagues),
  );
  #nothing = panel(
    "nothing",
    [t("Nothing to play now")],
    h("p", {}, t("Your next league or contest appears here by itself.")),
  );
  /** @type {Map<string, OwnLeague | OwnContest>} Kept between updates, so that what she has opened stays open. */
  #cards = new Map();
  /** @type {Home | null} */
  #home = null;
  #token;
  #tokenPanel;

  /** @param {string} token */
  constructor(token) {
    this.#token = token;
    this.#tokenPanel = panel(
      "token",
      [t("Your token")],
      h("p", {}, t("It plays your seat in all of these. Keep it secret: whoever has it can play as you.")),
      h("details", {}, h("summary", {}, t("Show my token")), h("code", {}, token)),
    );
    setLinks([t("Sign out"), askToSignOut]);
  }

  /**
   * @param {Home | null} home Null if it could not be read.
   * @param {unknown} [error]
   */
  update(home, error) {
    const isLive = home !== null;
    this.#notices.show({ warning: !isLive && failure(error) });
    this.#home = home ?? this.#home;
    if (!this.#home) return showPage("home", this.#notices.element);

    const { leagues, contests } = this.#home;
    const all = [...contests, ...leagues].sort((a, b) => STATE_ORDER.indexOf(a.state) - STATE_ORDER.indexOf(b.state));
    // The pages of these leagues and contests then know her too.
    for (const { id } of all) seatToken(id).set(this.#token);
    if (all.length) setHeading(plain(all[0].name));

    const present = all.filter(({ state }) => state !== "finished").map((entry) => this.#card(entry, isLive));
    const finished = leagues.filter(({ state }) => state === "finished");
    refill(this.#pastLeagues, finished, () => finished.map(resultRow));
    arrange(this.#present, present.length ? present : [this.#nothing]);
    const pastContests = contests.filter(({ state }) => state === "finished").map((entry) => this.#card(entry, isLive));
    arrange(this.#past, finished.length ? [...pastContests, this.#results] : pastContests);
    showPage("home", this.#notices.element, this.#present, this.#past, this.#tokenPanel);
  }

  /**
   * @param {HomeLeague | HomeContest} entry
   * @param {boolean} isLive
   */
  #card(entry, isLive) {
    const key = `${entry.uid} ${entry.seat}`;
    const card =
      this.#cards.get(key) ??
      ("heats" in entry ? new OwnContest(entry, this.#token) : new OwnLeague(entry, this.#token));
    this.#cards.set(key, card);
    card.update(/** @type {HomeLeague & HomeContest} */ (entry), isLive);
    return card.element;
  }
}

/** @param {HomeLeague} league */
function resultRow({ id, seat, rank, ranked, score, played }) {
  return h(
    "tr",
    {},
    h("th", { scope: "row" }, h("a", { href: `/leagues/${id}/players/${seat}` }, id)),
    h("td", { class: "number" }, played && rank ? t("a place|{rank} of {ranked}", { rank, ranked }) : "–"),
    h("td", { class: "number" }, whole(score)),
    played ? lookBack(id) : h("td"),
  );
}
