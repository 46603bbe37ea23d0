// The parts of the organiser's panel that only a league has.
import { isClosedByOrganiser } from "../../lib/closing.js";
import { isClassicRoom, longestRoundMs, settingsLine } from "../../lib/explain.js";
import { duration } from "../../lib/format.js";
import { LeagueFeed } from "../../lib/league-feed.js";
import { sentences, t } from "../../lib/locale.js";
import { Progress } from "../../parts/progress.js";
import { RoundButton } from "../../parts/round-button.js";
import { TELL_FOR_MS } from "./orders.js";

/** @import { LeagueInfo } from "#api" */
/** @import { Notice } from "../../lib/explain.js" */
/** @import { Status } from "./tournament.js" */

export class LeagueParts {
  /** The round in which "Play on without the missing" was pressed, and when it was last seen open. */
  #playedOn = { round: 0, time: -Infinity };
  /** The round that the button was last offered for. The server may have closed it before it answers. */
  #heldRound = 0;
  #progress;
  #roundButton;
  #onChange;

  /**
   * @param {string} id
   * @param {() => void} onChange
   */
  constructor(id, onChange) {
    this.feed = new LeagueFeed(id, onChange);
    this.#onChange = onChange;
    this.#progress = new Progress(this.feed);
    this.#roundButton = new RoundButton(this.feed);
    this.progress = [this.#progress.element, this.#roundButton.element, this.#progress.attendance];
  }

  panels() {
    return [];
  }

  /** A league has nothing that its feed does not carry. */
  async refresh() {}

  /** @returns {Status | null} */
  update() {
    const { info: league, state } = this.feed;
    if (!league) return null;
    this.#progress.update();
    this.#roundButton.update();
    this.#progress.element.hidden = league.state === "waiting";
    // No order can make a full disk take a round.
    const canPlayOn = league.state === "held" && league.hold !== "store";
    if (canPlayOn) this.#heldRound = league.played + 1;
    const fitsClassicTable = league.wildcard === 0 && league.factor === 0.618 && league.range === "open";
    return {
      settings: settingsLine(league),
      pace: league,
      note: state === "running" || state === "held" ? this.#playOnNotice(league) : null,
      offer: { canPlayOn, canRunAgain: !isClassicRoom(league), isHosted: false, isPaced: isClosedByOrganiser(league) },
      formats: fitsClassicTable ? ["jsonl", "csv", "classic"] : ["jsonl", "csv"],
    };
  }

  playedOn() {
    this.#playedOn = { round: this.#heldRound, time: performance.now() };
    this.#onChange();
  }

  /** @param {{ seat: number }} player */
  showReceipts({ seat }) {
    open(`/leagues/${this.feed.id}/players/${seat}`);
  }

  /**
   * @param {LeagueInfo} league
   * @returns {Notice | null}
   */
  #playOnNotice(league) {
    const { played, hold } = league;
    const { round, time } = this.#playedOn;
    if (played >= round)
      return performance.now() < time + TELL_FOR_MS
        ? [t("Played on"), t("Round {round} has closed.", { round })]
        : null;
    this.#playedOn.time = performance.now();
    if (this.feed.open?.answered.length)
      return [t("Playing on"), t("Round {round} is about to close without the missing.", { round })];
    const next =
      hold === "pause"
        ? t("The players may still be coming back from the pause. Press again once someone has answered.")
        : t("After the first number the others get {time}, and then it closes without the missing.", {
            time: duration(longestRoundMs(league)),
          });
    return [t("Nobody has answered round {round}", { round }), sentences(t("There is nothing to score yet."), next)];
  }
}
