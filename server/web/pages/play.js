// Playing by hand. It never joins with a known token, which would disconnect that student's bot.
import { call, hasCode, sleep, wrongToken } from "../lib/api.js";
import { h, panel, refill } from "../lib/dom.js";
import { rules } from "../lib/explain.js";
import { field, form, input } from "../lib/forms.js";
import { LeagueFeed } from "../lib/league-feed.js";
import { t } from "../lib/locale.js";
import { setHeading, setLinks, showPage } from "../lib/shell.js";
import { randomId } from "../lib/storage.js";
import { guestToken, personalToken, seatToken, takeLinkToken } from "../lib/tokens.js";
import { ByHand } from "../parts/by-hand.js";
import { NoticeBand } from "../parts/notice.js";
import { showAbsence } from "../parts/projector.js";
import { askSignOut } from "../parts/sign-out.js";

/** @import { LeagueInfo } from "#api" */
/** @import { Notice } from "../lib/explain.js" */

const RETRY_MS = 1000;

/** @type {Notice} */
const SEAT_LOST = [
  t("That seat is not yours any more"),
  t("Its token was replaced, the player was removed, or this is a new league of the same name."),
];

/** @param {string} id */
export function show(id) {
  new PlayPage(id, takeLinkToken());
}

class PlayPage {
  #notices = new NoticeBand();
  #entrance = h("div");
  /** @type {ByHand | null} */
  #seat = null;
  #hasLostSeat = false;
  #isReturning = false;
  /** @type {Set<string>} The tokens of this browser that open no seat here. */
  #refused = new Set();
  /** Chosen here, so that joining again after a lost answer finds the same seat. */
  #newToken = randomId();
  #hasSeenLeague = false;
  #id;
  #linkToken;
  #saved;
  #feed;

  /**
   * @param {string} id
   * @param {string | null} linkToken The token of the link that opened this page.
   */
  constructor(id, linkToken) {
    this.#id = id;
    this.#linkToken = linkToken;
    this.#saved = seatToken(id);
    if (linkToken) this.#saved.set(linkToken);
    this.#feed = new LeagueFeed(id, () => this.#render());
  }

  #render() {
    const { info: league, link, state, warning } = this.#feed;
    // Slips from 0.1.0 name one league, and are kept all term.
    if (this.#linkToken && !this.#hasSeenLeague && (link === "missing" || league?.state === "finished"))
      return location.replace(`/home#token=${encodeURIComponent(this.#linkToken)}`);
    if (!league) return showAbsence(this.#feed);
    this.#hasSeenLeague = true;
    if (this.#seat && this.#seat.uid !== league.uid) this.#standUp();

    setHeading(this.#id, state);
    setLinks([t("Board"), `/leagues/${this.#id}`]);
    this.#notices.show({ warning, note: this.#hasLostSeat && SEAT_LOST });
    if (this.#seat) {
      this.#seat.update();
      return showPage("play", this.#notices.element, this.#seat.element);
    }
    const token = this.#tokenToTry();
    if (token && link === "live") this.#comeBack(token);
    const isFinished = league.state === "finished";
    refill(this.#entrance, [league.uid, isFinished, !token], () => {
      if (token) return [];
      return [league.entry === "roster" || isFinished ? this.#tokenForm(league) : this.#joinForm(league)];
    });
    showPage("play", this.#notices.element, this.#entrance);
  }

  #tokenToTry() {
    const tokens = [this.#saved.get(), personalToken.get(), guestToken.get()];
    return tokens.find((token) => token !== null && !this.#refused.has(token));
  }

  /** @param {LeagueInfo} league */
  #tokenForm({ state }) {
    const box = input({ type: "password" });
    const why =
      state === "finished"
        ? t("This league has finished, and takes no new players.")
        : t("This league has a roster. Open your personal link, or paste your token.");
    const takeSeat = async () => {
      const token = box.value.trim();
      await this.#sitDown(token).catch(wrongToken(t("No seat here has that token.")));
      personalToken.set(token);
    };
    return panel(
      "sign-in",
      [t("Take your seat")],
      h("p", {}, why),
      form(t("Continue"), takeSeat, field(t("Token"), box)),
    );
  }

  /** @param {LeagueInfo} league */
  #joinForm(league) {
    const name = input({ name: "name", maxlength: 80, autocomplete: "nickname", enterkeyhint: "go" });
    const code = league.entry === "code" ? input({ name: "code", autocapitalize: "characters" }) : null;
    const join = async () => {
      const token = this.#newToken;
      const body = { name: name.value, code: code?.value.trim(), token };
      await call("POST /v1/leagues/{id}/players", { id: this.#id }, { body });
      guestToken.set(token);
      await this.#sitDown(token);
    };
    return panel(
      "sign-in",
      [t("Play by hand")],
      h("p", {}, rules(league)),
      form(
        t("Join"),
        join,
        field(t("Your name"), name, t("The whole room will see it.")),
        code && field(t("Join code"), code),
      ),
    );
  }

  /** @param {string} token */
  async #sitDown(token) {
    const { seat } = await call("GET /v1/leagues/{id}/seat", { id: this.#id }, { token });
    this.#saved.set(token);
    if (token === this.#linkToken) personalToken.set(token);
    this.#refused.delete(token);
    this.#hasLostSeat = false;
    const league = this.#feed.info;
    if (!league) return;
    this.#standUp();
    this.#seat = new ByHand(this.#feed, league, { seat, token }, () => this.#refuse(token));
    this.#seat.buttons.append(h("button", { class: "small", onclick: askToLeave }, t("Leave this seat")));
    this.#render();
  }

  /** @param {string} token */
  async #comeBack(token) {
    if (this.#isReturning) return;
    this.#isReturning = true;
    try {
      await this.#sitDown(token);
    } catch (error) {
      if (hasCode(error, "unauthorized")) this.#refuse(token);
      else await sleep(RETRY_MS);
    }
    this.#isReturning = false;
    requestAnimationFrame(() => this.#render());
  }

  /** @param {string} token It may still open her home, so only this league forgets it. */
  #refuse(token) {
    this.#hasLostSeat ||= token === this.#saved.get();
    this.#refused.add(token);
    this.#saved.forget(token);
    this.#newToken = randomId();
    this.#standUp();
    this.#render();
  }

  #standUp() {
    this.#seat?.close();
    this.#seat = null;
  }
}

function askToLeave() {
  askSignOut(
    t("Leave this seat?"),
    t("Leave"),
    t("The seat keeps its name and score. Only a personal link brings you back."),
  );
}
