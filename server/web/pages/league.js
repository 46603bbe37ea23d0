// A league on the projector: the lobby while it waits, then the live board.
import { h } from "../lib/dom.js";
import { COLLAPSE_ROUNDS, collapse, isForPeople, rules, settingsLine, verdict } from "../lib/explain.js";
import { whole } from "../lib/format.js";
import { dialog } from "../lib/forms.js";
import { LeagueFeed } from "../lib/league-feed.js";
import { Board } from "../parts/board.js";
import { leagueJoining } from "../parts/join.js";
import { Progress } from "../parts/progress.js";
import { Projector, showAbsence } from "../parts/projector.js";

/** @import { LeagueInfo } from "#api" */
/** @import { Link } from "../lib/shell.js" */

/** @param {string} id */
export function show(id) {
  const feed = new LeagueFeed(id, render, { forBoard: true });
  const projector = new Projector(feed);
  const progress = new Progress(feed);
  const board = new Board(id);
  const replayOffer = h("a", { class: "button primary", href: `/leagues/${id}/replay` }, "Watch the replay");
  progress.element.append(replayOffer);

  function showJoin() {
    if (feed.info) dialog(`Join ${id}`, leagueJoining(feed.info)).classList.add("wide");
  }

  function render() {
    const { info: league, standings, ranked, timeline, result, you } = feed;
    if (!league) return showAbsence(feed);
    const { state, played, contest, start_when_players } = league;
    const hasResults = state === "finished" && played > 0;
    const notices = {
      verdict: hasResults && verdict(ranked),
      note: collapse(timeline.between(played - COLLAPSE_ROUNDS, played), league.wildcard),
    };
    projector.update({ links: links(league, showJoin), notices, isGroup: Boolean(contest) });

    // Nobody joins a contest's group from its page.
    if (state === "waiting" && !contest) {
      return projector.showLobby({
        rules: rules(league),
        settings: settingsLine(league),
        join: () => leagueJoining(league),
        automaticStart: start_when_players ? `Starts once ${whole(start_when_players)} have joined` : null,
      });
    }
    progress.update();
    replayOffer.hidden = !hasResults;
    projector.showBoard(progress.element, board.element, progress.attendance);
    board.update({ timeline, round: played, standings, result, isForPeople: isForPeople(league), you });
  }
}

/**
 * @param {LeagueInfo} league
 * @param {() => void} showJoin
 * @returns {Link[]}
 */
function links({ id, state, played, contest }, showJoin) {
  const isOpen = state !== "finished" && !contest;
  const stage = contest?.heat ? `heat ${contest.heat}` : "ladder";
  return [
    contest ? [`${contest.id}, ${stage}`, `/contests/${contest.id}`] : false,
    isOpen && state !== "waiting" && ["Join", showJoin],
    isOpen && ["Play by hand", `/leagues/${id}/play`],
    state !== "finished" && played > 0 && ["Replay", `/leagues/${id}/replay`],
    played > 0 && ["Debrief", `/leagues/${id}/debrief`],
  ];
}
