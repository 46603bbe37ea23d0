// Playing by hand. It never joins with a known token, which would disconnect that student's bot.
import { call, hasCode, leagueRoute, sleep, wrongToken } from "../lib/api.js";
import { h, panel, refill } from "../lib/dom.js";
import { LOST, rules, standstill } from "../lib/explain.js";
import { Feed } from "../lib/feed.js";
import { ask, field, form, input } from "../lib/forms.js";
import { setHeading, setLinks, showPage } from "../lib/shell.js";
import {
  forgetSeatToken,
  latestSeatToken,
  newToken,
  reloadOnLinkToken,
  seatToken,
  takeLinkToken,
} from "../lib/tokens.js";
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
  new PlayPage(id, linked);
}

class PlayPage {
  #id;
  #saved;
  #feed;
  #notices = new NoticeBand();
  #entrance = h("div");
  /** @type {ByHand | null} */
  #seat = null;
  /** @type {Notice | null} */
  #turnedAway = null;
  #returning = false;
  /** The token of an earlier league, until it is known not to fit. */
  #earlier = latestSeatToken.get();
  /** Chosen here, so that joining again after a lost answer finds the same seat. */
  #newToken = newToken();

  /** The token of the link that opened this page, until the league is known. */
  #linked;

  /**
   * @param {string} id
   * @param {string | null} linked
   */
  constructor(id, linked) {
    this.#id = id;
    this.#linked = linked;
    this.#saved = seatToken(id);
    this.#feed = new Feed(id, { history: false }, () => this.#render());
  }

  #render() {
    const { league, link } = this.#feed;
    // Slips from 0.1.0 name one league, and are kept all term.
    if (this.#linked && (link === "missing" || league?.state === "finished"))
      return location.replace(`/home#token=${encodeURIComponent(this.#linked)}`);
    if (league) this.#linked = null;
    if (!league) return showNoLeague(this.#id, this.#feed);
    if (this.#seat && this.#seat.uid !== league.uid) this.#standUp();
    const token = this.#saved.get() ?? this.#earlier;
    if (!this.#seat && token && link === "live") this.#comeBack(token);

    setHeading(this.#id, this.#feed.state);
    setLinks(["Board", `/leagues/${this.#id}`]);
    this.#notices.show({ warning: link === "lost" ? LOST : standstill(league), note: this.#turnedAway });
    if (this.#seat) {
      this.#seat.update();
      showPage("play", this.#notices.element, this.#seat.element);
    } else {
      refill(this.#entrance, [league.uid, league.state === "finished", token !== null], () => [
        token === null && this.#joinForm(league),
      ]);
      showPage("play", this.#notices.element, this.#entrance);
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
        "sign-in",
        ["Take your seat"],
        h("p", {}, why),
        form(
          "Continue",
          () => this.#sitDown(token.value.trim()).catch(wrongToken("No seat here has that token.")),
          field("Token", token),
        ),
      );
    }
    const name = input({ name: "name", maxlength: 80, autocomplete: "nickname", enterkeyhint: "go" });
    const code = league.entry === "code" ? input({ name: "code", autocapitalize: "characters" }) : null;
    const join = async () => {
      const body = { name: name.value, code: code?.value.trim(), token: this.#newToken };
      await call("POST", `${leagueRoute(this.#id)}/players`, { body });
      await this.#sitDown(body.token);
    };
    return panel(
      "sign-in",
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
          "This browser forgets your token, in every league. The seat keeps its name and score. Only a personal link brings you back to it.",
        ),
      );
    const { league } = this.#feed;
    if (!league) return;
    this.#seat = new ByHand(this.#feed, league, { seat, token }, () => this.#loseSeat());
    this.#seat.buttons.append(h("button", { class: "small", onclick: forget }, "Leave this seat"));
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

  #loseSeat() {
    this.#forget([
      "That seat is not yours any more",
      "Its token was replaced, the player was removed, or this is a new league of the same name.",
    ]);
  }

  /** @param {Notice | null} why */
  #forget(why) {
    const token = this.#saved.get();
    // A token that only this league refuses may still open her home.
    if (token && !why) forgetSeatToken(token);
    this.#saved.set(null);
    this.#newToken = newToken();
    this.#turnedAway = why;
    this.#standUp();
    this.#render();
  }

  #standUp() {
    this.#seat?.close();
    this.#seat = null;
  }
}
