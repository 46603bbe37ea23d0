// The page of a league or a contest for the projector: the lobby while it waits, and then its board.
import { failure } from "../lib/explain.js";
import { t } from "../lib/locale.js";
import { keepScreenOn, setHeading, setLinks, showMessage, showPage } from "../lib/shell.js";
import { homeToken, organiserToken } from "../lib/tokens.js";
import { Lobby } from "./lobby.js";
import { NoticeBand } from "./notice.js";

/** @import { AnyFeed } from "../lib/feed.js" */
/** @import { Link } from "../lib/shell.js" */
/** @import { Room } from "./lobby.js" */
/** @import { Notices } from "./notice.js" */

/**
 * The page for a feed that has nothing to show.
 * @param {AnyFeed} feed
 */
export function showAbsence({ kind, id, link, refusal }) {
  setHeading(id);
  setLinks();
  if (link !== "missing") return showMessage(...failure(refusal));
  const title = kind === "league" ? t("There is no such league") : t("There is no such contest");
  showMessage(title, t("Check the address. If it is yet to be made, it appears here by itself."));
}

export class Projector {
  #notices = new NoticeBand();
  #lobby = new Lobby();
  #feed;

  /** @param {AnyFeed} feed */
  constructor(feed) {
    this.#feed = feed;
    keepScreenOn();
  }

  /**
   * @param {{ links?: Link[], notices: Notices, isGroup?: boolean }} frame What stands around the lobby or the board.
   *   A league that `isGroup` of a contest has no page for the organiser.
   */
  update({ links = [], notices, isGroup = false }) {
    const { kind, id, state, warning } = this.#feed;
    setHeading(id, state);
    setLinks(
      ...links,
      (kind === "contest" || homeToken() !== null) && [t("My home"), "/home"],
      !isGroup && organiserToken.get() !== null && [t("Organise"), `/organiser?${kind}=${id}`],
    );
    this.#notices.show({ warning, ...notices });
  }

  /** @param {Room} room */
  showLobby(room) {
    this.#lobby.update(this.#feed, room);
    showPage("lobby", this.#notices.element, this.#lobby.element);
  }

  /**
   * @param {Element} progress
   * @param {...Element} panels
   */
  showBoard(progress, ...panels) {
    showPage("board", progress, this.#notices.element, ...panels);
  }
}
