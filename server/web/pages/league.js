// The page for the projector: the lobby while the league waits, then the live board.
import { h } from "../lib/dom.js";
import { COLLAPSE_ROUNDS, LOST, collapse, standstill, verdict } from "../lib/explain.js";
import { Feed } from "../lib/feed.js";
import { dialog } from "../lib/forms.js";
import { setHeading, setLinks, showPage } from "../lib/shell.js";
import { organiserToken } from "../lib/tokens.js";
import { showNoLeague } from "../parts/no-league.js";
import { Board } from "../parts/board.js";
import { joinInstructions } from "../parts/join.js";
import { Lobby } from "../parts/lobby.js";
import { NoticeBand } from "../parts/notice.js";
import { Progress } from "../parts/progress.js";

/** @param {string} id */
export function show(id) {
  const [lobby, board, progress, notices] = [new Lobby(), new Board(id), new Progress(), new NoticeBand()];
  const replayOffer = h("a", { class: "button primary", href: `/leagues/${id}/replay` }, "Watch the replay");
  const showJoin = () => feed.league && dialog(`Join ${id}`, joinInstructions(feed.league)).classList.add("wide");

  const feed = new Feed(id, { history: true }, ({ league, standings, timeline, result, link }) => {
    if (!league) return showNoLeague(id, feed);
    const { state, played } = league;
    setHeading(id, link === "lost" ? "offline" : state);
    setLinks(
      state !== "waiting" && state !== "finished" && ["Join", showJoin],
      state !== "finished" && ["Play by hand", `/leagues/${id}/play`],
      state !== "finished" && played > 0 && ["Replay", `/leagues/${id}/replay`],
      organiserToken.get() !== null && ["Organise", `/organiser?league=${id}`],
    );
    notices.show({
      warning: link === "lost" ? LOST : standstill(league),
      verdict: state === "finished" && played > 0 && verdict(standings),
      note: collapse(timeline.between(played - COLLAPSE_ROUNDS, played), league.wildcard),
    });

    if (state === "waiting") {
      lobby.update(league, standings);
      return showPage("lobby", notices.element, lobby.element);
    }
    progress.update(feed);
    if (state !== "finished" || !played) replayOffer.remove();
    else if (!replayOffer.parentNode) progress.element.append(replayOffer);
    showPage("board", progress.element, notices.element, board.element, progress.attendance);
    board.update({ timeline, round: played, standings, result });
  });
  setInterval(() => progress.update(feed), 200);
  keepScreenOn();
  document.addEventListener("visibilitychange", keepScreenOn);
}

/** Nobody touches the laptop during a league. Browsers grant this on localhost and HTTPS only, and only while the page shows. */
function keepScreenOn() {
  if (!document.hidden) navigator.wakeLock?.request("screen").catch(() => {});
}
