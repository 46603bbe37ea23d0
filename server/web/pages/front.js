// All leagues, and the first steps for someone who has just typed the address.
import { call, poll } from "../lib/api.js";
import { h, panel, refill } from "../lib/dom.js";
import { LOST, rules, settingsLine } from "../lib/explain.js";
import { count } from "../lib/format.js";
import { setLinks, showPage, stateBadge } from "../lib/shell.js";
import { starterLinks } from "../parts/join.js";
import { NoticeBand } from "../parts/notice.js";

/** @import { League } from "../lib/types.js" */

const REFRESH_MS = 2000;
const STATE_ORDER = ["running", "held", "paused", "waiting", "finished"];

/**
 * Anyone can make a classic room, and many never end, so they come after the organiser's leagues.
 * @param {League} league
 */
function place({ state, room }) {
  return STATE_ORDER.indexOf(state) + (room === undefined ? 0 : STATE_ORDER.length);
}

export function show() {
  const notices = new NoticeBand();
  const list = h("div", { class: "leagues" });
  setLinks(["Replay a file", "/replay"], ["API", "/docs"], ["Organiser", "/organiser"]);
  showPage(
    "front",
    h("h1", {}, "Guess what everyone else will guess."),
    h("p", { class: "rules" }, rules({ numbers: 1, factor: 0.618, scoring: "winner" })),
    notices.element,
    list,
    panel(
      "practice",
      ["Write a bot"],
      h(
        "p",
        {},
        "Download a starter, change one function and run it. These join ",
        h("code", {}, "practice"),
        ", a private league against the built-in bots; each league’s page has starters for that league.",
      ),
      starterLinks("practice"),
    ),
  );

  /** @type {Map<string, ReturnType<typeof makeCard>>} */
  const cards = new Map();
  poll(REFRESH_MS, async () => {
    try {
      /** @type {{ leagues: League[] }} */
      const { leagues } = await call("GET", "/v1/leagues");
      leagues.sort((a, b) => place(a) - place(b));
      refill(
        list,
        leagues.map(({ uid, state }) => [uid, state]),
        () => {
          cards.clear();
          for (const league of leagues) cards.set(league.uid, makeCard(league));
          return leagues.length
            ? [...cards.values()].map((card) => card.element)
            : [h("p", { class: "hint" }, "There are no leagues. The organiser can make one.")];
        },
      );
      for (const league of leagues) cards.get(league.uid)?.update(league);
      notices.show({});
    } catch {
      notices.show({ warning: LOST });
    }
  });
}

/** @param {League} league */
function makeCard({ id, state }) {
  const facts = h("div", { class: "facts" });
  const page = `/leagues/${id}`;
  const element = panel(
    "league",
    [h("a", { href: page }, id), stateBadge(state)],
    facts,
    h(
      "div",
      { class: "buttons" },
      h(
        "a",
        { class: "button primary", href: page },
        state === "waiting" ? "Lobby" : state === "finished" ? "Results" : "Watch",
      ),
      state === "finished"
        ? h("a", { class: "button", href: `${page}/replay` }, "Replay")
        : h("a", { class: "button", href: `${page}/play` }, "Play by hand"),
    ),
  );
  /** @param {League} league */
  const update = (league) =>
    refill(facts, league, () => [
      h("p", {}, `${count(league.seats, "player")} · ${count(league.played, "round")} played`),
      h("progress", { max: league.rounds || 1, value: league.rounds && league.played, "aria-label": "Rounds played" }),
      h("p", { class: "hint" }, settingsLine(league)),
    ]);
  return { element, update };
}
