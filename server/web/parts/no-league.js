import { failure } from "../lib/explain.js";
import { setHeading, setLinks, showMessage } from "../lib/shell.js";

/**
 * The page for a feed that has no league to show.
 * @param {string} id
 * @param {import("../lib/feed.js").Feed} feed
 */
export function showNoLeague(id, feed) {
  setHeading(id);
  setLinks();
  if (feed.link === "missing")
    showMessage(
      "There is no such league",
      "Check the address. If the league is yet to be made, it appears here by itself.",
    );
  else showMessage(...failure(feed.refusal));
}
