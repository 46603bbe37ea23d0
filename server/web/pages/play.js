// Playing by hand. It never joins with a known token, which would disconnect that student's bot.
import { call, hasCode, leagueRoute, sleep } from "../lib/api.js";
import { h, panel, refill } from "../lib/dom.js";
import { LOST, rules, standstill } from "../lib/explain.js";
import { Feed } from "../lib/feed.js";
import { ask, field, form, input } from "../lib/forms.js";
import { setHeading, setLinks, showPage } from "../lib/shell.js";
import { latestSeatToken, newToken, reloadOnLinkToken, seatToken, takeLinkToken } from "../lib/tokens.js";
import { showNoLeague } from "../parts/no-league.js";
import { ByHand } from "../parts/by-hand.js";
import { NoticeBand } from "../parts/notice.js";

/** @import { Notice } from "../lib/explain.js" */
/** @import { League } from "../lib/types.js" */

const RETRY_MS = 1000;

/** @param {string} id */
export function show(id) {
  const linked = takeLinkToken();
  if (linked) seatToken(id).set(linked);
  reloadOnLinkToken();
  new PlayPage(id);
}

class PlayPage {
  #id;
  #saved;
  #feed;
  #notices = new NoticeBand();
  #door = h("div");
  /** @type {{ uid?: string, hand: ByHand, leave: AbortController } | null} */
  #seat = null;
  /** @type {Notice | null} */
  #turnedAway = null;
  #returning = false;
  /** The token of an earlier league, until it is known not to fit. */
  #earlier = latestSeatToken.get();
  /** Chosen here, so that joining again after a lost answer finds the same seat. */
  #newToken = newToken();

  /** @param {string} id */
  constructor(id) {
    this.#id = id;
    this.#saved = seatToken(id);
    this.#feed = new Feed(id, { history: false }, () => this.#render());
    setInterval(() => this.#seat?.hand.update(this.#feed), 200);
  }

  #render() {
    const { league, link } = this.#feed;
    if (!league) return showNoLeague(this.#id, this.#feed);
    if (this.#seat && this.#seat.uid !== league.uid) this.#standUp();
    const token = this.#saved.get() ?? this.#earlier;
    if (!this.#seat && token && link === "live") this.#comeBack(token);

    setHeading(this.#id, link === "lost" ? "offline" : league.state);
    setLinks(["Board", `/leagues/${this.#id}`]);
    this.#notices.show({ warning: link === "lost" ? LOST : standstill(league), note: this.#turnedAway });
    if (this.#seat) {
      this.#seat.hand.update(this.#feed);
      showPage("play", this.#notices.element, this.#seat.hand.element);
    } else {
      refill(this.#door, [league.uid, league.state === "finished", token !== null], () => [
        token === null && this.#joinForm(league),
      ]);
      showPage("play", this.#notices.element, this.#door);
    }
  }

  /** @param {League} league */
  #joinForm(league) {
    if (league.entry === "roster" || league.state === "finished") {
      const token = input({ type: "password" });
      const why =
        league.state === "finished"
          ? "This league has finished, and takes no new players."
          : "This league has a roster. Open your personal link, or paste your token.";
      return panel(
        "door",
        ["Take your seat"],
        h("p", {}, why),
        form("Continue", () => this.#sitDown(token.value.trim()), field("Token", token)),
      );
    }
    const name = input({ maxlength: 80, autocomplete: "nickname", enterkeyhint: "go" });
    const code = league.entry === "code" ? input({ autocapitalize: "characters" }) : null;
    const join = async () => {
      const body = { name: name.value, code: code?.value.trim(), token: this.#newToken };
      await call("POST", `${leagueRoute(this.#id)}/players`, { body });
      await this.#sitDown(body.token);
    };
    return panel(
      "door",
      ["Play by hand"],
      h("p", {}, rules(league)),
      form("Join", join, field("Your name", name, "The whole room will see it."), code && field("Join code", code)),
    );
  }

  /** @param {string} token */
  async #sitDown(token) {
    const { seat } = await call("GET", `${leagueRoute(this.#id)}/seat`, { token });
    this.#saved.set(token);
    latestSeatToken.set(token);
    this.#earlier = null;
    this.#turnedAway = null;
    const forget = () =>
      ask(
        "Leave this seat?",
        "Leave",
        () => this.#forget(null),
        h(
          "p",
          {},
          "This browser forgets the seat, which keeps its name and score. Only a personal link brings you back to it.",
        ),
      );
    this.#seat = {
      uid: this.#feed.league?.uid,
      hand: new ByHand(this.#id, seat, token, forget),
      leave: new AbortController(),
    };
    this.#attend(token, this.#seat.leave.signal);
    this.#render();
  }

  /** @param {string} token */
  async #comeBack(token) {
    if (this.#returning) return;
    this.#returning = true;
    try {
      await this.#sitDown(token);
    } catch (error) {
      if (this.#saved.get() === null) this.#earlier = null;
      else if (hasCode(error, "unauthorized")) this.#loseSeat();
      else await sleep(RETRY_MS);
    }
    this.#returning = false;
    requestAnimationFrame(() => this.#render());
  }

  /**
   * Keeps a long poll open, which is how the server knows that this player is here.
   * @param {string} token
   * @param {AbortSignal} signal
   */
  async #attend(token, signal) {
    for (let seen = 0; !signal.aborted;) {
      try {
        const next = await call("GET", `${leagueRoute(this.#id)}/next?wait_ms=25000${seen ? `&skip=${seen}` : ""}`, {
          token,
          signal,
          limitMs: 35_000,
        });
        if (next.state === "finished") return;
        seen = next.round ?? seen;
      } catch (error) {
        if (hasCode(error, "unauthorized")) return this.#loseSeat();
      }
      await sleep(RETRY_MS);
    }
  }

  #loseSeat() {
    this.#forget([
      "That seat is not yours any more",
      "Its token was replaced, the player was removed, or this is a new league of the same name.",
    ]);
  }

  /** @param {Notice | null} why */
  #forget(why) {
    if (latestSeatToken.get() === this.#saved.get()) latestSeatToken.set(null);
    this.#saved.set(null);
    this.#newToken = newToken();
    this.#turnedAway = why;
    this.#standUp();
    this.#render();
  }

  #standUp() {
    this.#seat?.leave.abort();
    this.#seat = null;
  }
}
