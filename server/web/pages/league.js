// The page for the projector: the lobby while the league waits, then the live board.
import { leagueRoute } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { COLLAPSE_ROUNDS, LOST, collapse, rules, settingsLine, standstill, verdict } from "../lib/explain.js";
import { Feed } from "../lib/feed.js";
import { whole } from "../lib/format.js";
import { dialog } from "../lib/forms.js";
import { ownSeat } from "../lib/own-seat.js";
import { keepScreenOn, setHeading, setLinks, showPage } from "../lib/shell.js";
import { organiserToken } from "../lib/tokens.js";
import { showNoLeague } from "../parts/no-league.js";
import { Board } from "../parts/board.js";
import { leagueJoining } from "../parts/join.js";
import { Lobby, startControls } from "../parts/lobby.js";
import { NoticeBand } from "../parts/notice.js";
import { Progress } from "../parts/progress.js";

/** @param {string} id */
export function show(id) {
  const [lobby, board, progress, notices] = [new Lobby(), new Board(id), new Progress(), new NoticeBand()];
  const replayOffer = h("a", { class: "button primary", href: `/leagues/${id}/replay` }, "Watch the replay");
  const showJoin = () => feed.league && dialog(`Join ${id}`, leagueJoining(feed.league)).classList.add("wide");

  /** @type {number | undefined} */
  let you;
  let connection = "";

  const feed = new Feed(id, { history: true }, render);

  function render() {
    const { league, standings, ranked, timeline, result, link } = feed;
    if (!league) return showNoLeague(id, feed);
    const { state, played, contest } = league;
    if (connection !== `${league.uid} ${feed.connections}`) {
      connection = `${league.uid} ${feed.connections}`;
      ownSeat(league).then((seat) => {
        you = seat;
        render();
      });
    }
    const isOpen = state !== "finished" && !contest;
    setHeading(id, feed.state);
    setLinks(
      contest !== undefined && [
        `${contest.id}, ${contest.heat ? `heat ${contest.heat}` : "ladder"}`,
        `/contests/${contest.id}`,
      ],
      isOpen && state !== "waiting" && ["Join", showJoin],
      isOpen && ["Play by hand", `/leagues/${id}/play`],
      state !== "finished" && played > 0 && ["Replay", `/leagues/${id}/replay`],
      played > 0 && ["Debrief", `/leagues/${id}/debrief`],
      you !== undefined && ["My home", "/home"],
      !contest && organiserToken.get() !== null && ["Organise", `/organiser?league=${id}`],
    );
    notices.show({
      warning: link === "lost" ? LOST : standstill(league),
      verdict: state === "finished" && played > 0 && verdict(ranked),
      note: collapse(timeline.between(played - COLLAPSE_ROUNDS, played), league.wildcard),
    });

    // Nobody joins a contest's group from its page.
    if (state === "waiting" && !contest) {
      const automatic = league.start_when_players
        ? `Starts once ${whole(league.start_when_players)} have joined`
        : null;
      lobby.update({
        key: connection,
        isLive: link === "live",
        players: ranked,
        rules: rules(league),
        settings: settingsLine(league),
        join: () => leagueJoining(league),
        start: () => startControls(leagueRoute(id), `/organiser?league=${id}`, automatic),
      });
      return showPage("lobby", notices.element, lobby.element);
    }
    progress.update(feed);
    if (state !== "finished" || !played) replayOffer.remove();
    else if (!replayOffer.parentNode) progress.element.append(replayOffer);
    showPage("board", progress.element, notices.element, board.element, progress.attendance);
    board.update({ timeline, round: played, standings, result, you });
  }

  setInterval(() => progress.update(feed), 200);
  keepScreenOn();
}
