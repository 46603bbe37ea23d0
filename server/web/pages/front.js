// The first steps for someone who has just typed the address, and then the contests and leagues.
import { call, poll } from "../lib/api.js";
import { contestLine } from "../lib/contests.js";
import { arrange, h, panel, refill } from "../lib/dom.js";
import { STATE_ORDER, failure, isClassicRoom, rules, settingsLine } from "../lib/explain.js";
import { t, tParts } from "../lib/locale.js";
import { setLinks, showPage, stateBadge } from "../lib/shell.js";
import { NoticeBand } from "../parts/notice.js";
import { starters } from "../parts/starters.js";

/** @import { ContestInfo, LeagueInfo } from "#api" */

/**
 * @typedef {object} Card
 * @property {string} page
 * @property {string} id
 * @property {LeagueInfo["state"]} state
 * @property {boolean} isRoom
 * @property {[label: string, href: string][]} buttons
 * @property {string} facts
 * @property {string} settings
 * @property {number} done From 0 to 1.
 */

const REFRESH_MS = 2000;
/** The page costs the same however many leagues the server has. */
const PAGE = 24;

export function show() {
  const before = new URLSearchParams(location.search).get("before") ?? undefined;
  const notices = new NoticeBand();
  const list = h("div", { class: "leagues" });
  const empty = h("p", { class: "hint" }, t("There are no leagues. The organiser can make one."));
  const paging = h("div", { class: "buttons" });
  setLinks([t("My home"), "/home"], [t("Replay a file"), "/replay"], ["API", "/docs"], [t("Organiser"), "/organiser"]);
  showPage(
    "front",
    h("h1", {}, t("Guess what everyone else will guess.")),
    h("p", { class: "rules" }, rules({ numbers: 1, range: "open", factor: 0.618, scoring: "winner" })),
    notices.element,
    panel(
      "practice",
      [t("Write a bot")],
      h(
        "p",
        {},
        ...tParts(
          "Download a starter, change one function and run it. These join {practice}, a private league against the built-in bots; each league’s page has starters for that league.",
          { practice: h("code", {}, "practice") },
        ),
      ),
      starters("practice"),
    ),
    list,
    paging,
  );

  /** @type {Map<string, ReturnType<typeof cardElement>>} */
  let shown = new Map();
  poll(REFRESH_MS, async () => {
    const listing = await load(before).catch((error) => notices.show({ warning: failure(error) }));
    if (listing) notices.show({});
    list.classList.toggle("stateless", !listing);
    if (!listing) return;
    shown = new Map(
      listing.cards.map((card) => {
        const key = `${card.page} ${card.state}`;
        const element = shown.get(key) ?? cardElement(card);
        element.update(card);
        return [key, element];
      }),
    );
    arrange(list, shown.size ? [...shown.values()].map(({ element }) => element) : [empty]);
    refill(paging, listing.older, () => [
      before && h("a", { class: "button", href: "/" }, t("Newest leagues")),
      listing.older && h("a", { class: "button", href: `/?before=${listing.older}` }, t("Older leagues")),
    ]);
  });
}

/** @param {string | undefined} before The last league of the page before. The first page also has all that is going on. */
async function load(before) {
  const page = await call("GET /v1/leagues", { limit: PAGE, before });
  const unfinished = before ? [] : (await call("GET /v1/leagues", { unfinished: true })).leagues;
  const contests = before ? [] : (await call("GET /v1/contests")).contests;
  const leagues = new Map([...unfinished, ...page.leagues].map((league) => [league.id, league]));
  const cards = [...contests.map(contestCard), ...[...leagues.values()].map(leagueCard)];
  return { cards: cards.sort((a, b) => place(a) - place(b)), older: page.more && page.leagues.at(-1)?.id };
}

/**
 * Anyone can make a classic room, and many never end, so they come after the organiser's leagues.
 * @param {Card} card
 */
function place({ state, isRoom }) {
  return STATE_ORDER.indexOf(state) + (isRoom ? STATE_ORDER.length : 0);
}

/** @param {LeagueInfo["state"]} state */
function pageLabel(state) {
  if (state === "waiting") return t("Lobby");
  return state === "finished" ? t("Results") : t("Watch");
}

/**
 * @param {LeagueInfo} league
 * @returns {Card}
 */
function leagueCard(league) {
  const { id, state, seats, played, rounds } = league;
  const page = `/leagues/${id}`;
  return {
    page,
    id,
    state,
    isRoom: isClassicRoom(league),
    buttons: [
      [pageLabel(state), page],
      state === "finished" ? [t("Replay"), `${page}/replay`] : [t("Play by hand"), `${page}/play`],
    ],
    // Seats, not players: built-in bots have them too.
    facts: [
      t(["{count} seat", "{count} seats"], { count: seats }),
      t(["{count} round played", "{count} rounds played"], { count: played }),
    ].join(" · "),
    settings: settingsLine(league),
    done: rounds && played / rounds,
  };
}

/**
 * @param {ContestInfo} contest
 * @returns {Card}
 */
function contestCard(contest) {
  const { id, state, seats, played, heats, play } = contest;
  const page = `/contests/${id}`;
  return {
    page,
    id,
    state,
    isRoom: false,
    buttons: [[play === "hosted" && state === "waiting" ? t("Ladder") : pageLabel(state), page]],
    facts: [
      t("Contest"),
      t(["{count} entrant", "{count} entrants"], { count: seats }),
      t(["{played} of {count} heat", "{played} of {count} heats"], { played, count: heats }),
    ].join(" · "),
    settings: contestLine(contest),
    done: played / heats,
  };
}

/** @param {Card} card */
function cardElement({ page, id, state, buttons }) {
  const details = h("div", { class: "facts" });
  const links = buttons.map(([label, href], index) =>
    h("a", { class: index ? "button" : "button primary", href }, label),
  );
  const element = panel(
    "league",
    [h("a", { href: page }, id), stateBadge(state)],
    details,
    h("div", { class: "buttons" }, ...links),
  );
  /** @param {Card} card */
  const update = ({ facts, settings, done }) =>
    refill(details, [facts, settings, done], () => [
      h("p", {}, facts),
      h("progress", { value: done, "aria-label": t("Played so far") }),
      h("p", { class: "hint" }, settings),
    ]);
  return { element, update };
}
