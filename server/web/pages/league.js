// A league on the projector: the lobby while it waits, then the live board.
import { answerCount, closesAtInWords, isClosedByOrganiser } from "../lib/closing.js";
import { arrange, h } from "../lib/dom.js";
import { COLLAPSE_ROUNDS, collapse, isForPeople, rules, settingsLine, verdict } from "../lib/explain.js";
import { dialog } from "../lib/forms.js";
import { LeagueFeed } from "../lib/league-feed.js";
import { t } from "../lib/locale.js";
import { Board } from "../parts/board.js";
import { leagueJoining } from "../parts/join.js";
import { Progress } from "../parts/progress.js";
import { Projector, showAbsence } from "../parts/projector.js";
import { RoundButton } from "../parts/round-button.js";

/** @import { LeagueInfo } from "#api" */
/** @import { Link } from "../lib/shell.js" */

/** @param {string} id */
export function show(id) {
  const feed = new LeagueFeed(id, render, { forBoard: true });
  const projector = new Projector(feed);
  const progress = new Progress(feed);
  const board = new Board(id);
  const replayOffer = h("a", { class: "button primary", href: `/leagues/${id}/replay` }, t("Watch the replay"));
  const buttonPlace = h("div");
  progress.element.append(replayOffer, buttonPlace);
  const roundButton = new RoundButton(feed);
  roundButton.takeKeys();

  function showJoin() {
    if (feed.info) dialog(t("Join {id}", { id }), leagueJoining(feed.info)).classList.add("wide");
  }

  function render() {
    const { info: league, standings, ranked, timeline, result, open, you } = feed;
    if (!league) return showAbsence(feed);
    const { state, played, contest, start_when_players } = league;
    const hasResults = state === "finished" && played > 0;
    const notices = {
      verdict: hasResults && verdict(ranked),
      note: collapse(timeline.between(played - COLLAPSE_ROUNDS, played), league.wildcard),
    };
    projector.update({ links: links(league, showJoin), notices, isGroup: Boolean(contest) });

    roundButton.update();

    // Nobody joins a contest's group from its page. Where the organiser closes rounds, people still come during round 1.
    const isPaced = isClosedByOrganiser(league);
    const firstRound = isPaced && played === 0 ? open : null;
    if ((state === "waiting" && !contest) || firstRound) {
      const closing = firstRound?.closesAt ? closesAtInWords(firstRound.closesAt - performance.now()) : "";
      return projector.showLobby({
        rules: rules(league),
        settings: closing || settingsLine(league),
        join: () => leagueJoining(league),
        automaticStart: start_when_players ? t("Starts once {count} have joined", { count: start_when_players }) : null,
        control: isPaced ? roundButton.element : undefined,
        answers: firstRound
          ? { seats: firstRound.answered, title: answerCount(firstRound.answered, ranked) }
          : undefined,
      });
    }
    progress.update();
    arrange(buttonPlace, [roundButton.element]);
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
  const stage = contest?.heat
    ? t("{id}, heat {heat}", { id: contest.id, heat: contest.heat })
    : t("{id}, ladder", { id: contest?.id ?? id });
  return [
    contest && !contest.practice ? [stage, `/contests/${contest.id}`] : false,
    isOpen && state !== "waiting" && [t("Join"), showJoin],
    isOpen && [t("Play by hand"), `/leagues/${id}/play`],
    state !== "finished" && played > 0 && [t("Replay"), `/leagues/${id}/replay`],
    played > 0 && [t("Debrief"), `/leagues/${id}/debrief`],
  ];
}
