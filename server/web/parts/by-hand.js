// A seated person's screen: the open round, the last result and their place.
import { call, leagueRoute } from "../lib/api.js";
import { h, panel, refill, setText } from "../lib/dom.js";
import { roundOf, rules, verdict } from "../lib/explain.js";
import { count, countdown, decimal, plain, readNumber, signed, whole } from "../lib/format.js";
import { field, form, input } from "../lib/forms.js";
import { RoundNumbers } from "./round-numbers.js";

/** @import { Feed } from "../lib/feed.js" */
/** @import { League, Result } from "../lib/types.js" */

const HURRY_MS = 5000;

export class ByHand {
  #name = h("bdi");
  #place = h("span");
  #round = h("span");
  #countdown = h("span", { class: "countdown", role: "timer" });
  #timeLeft = h("progress", { "aria-label": "Time left" });
  #form = h("div");
  #status = h("div", { class: "status", role: "status" });
  #outcome = h("p", { class: "own-outcome", role: "status" });
  #numbers = new RoundNumbers();
  #rules = h("p", { class: "hint" });

  #id;
  #seat;
  #token;
  /** @type {Feed | null} */
  #feed = null;
  /** @type {{ round: number, numbers: number[] } | null} */
  #sent = null;
  /** @type {Result | null | undefined} */
  #drawn;

  /**
   * @param {string} id
   * @param {number} seat
   * @param {string} token
   * @param {() => void} onLeave
   */
  constructor(id, seat, token, onLeave) {
    this.#id = id;
    this.#seat = seat;
    this.#token = token;
    this.#numbers.element.append(this.#outcome);
    this.element = h(
      "div",
      { class: "hand" },
      h("p", { class: "me" }, h("strong", {}, this.#name), this.#place),
      panel("turn", [this.#round, this.#countdown], this.#timeLeft, this.#form, this.#status),
      this.#numbers.element,
      this.#rules,
      h(
        "div",
        { class: "buttons" },
        h("a", { class: "button small", href: `/leagues/${id}/players/${seat}` }, "My rounds"),
        h("button", { class: "small", onclick: onLeave }, "Leave this seat"),
      ),
    );
  }

  /** @param {Feed} feed Call this as time passes too, not only when the feed changes. */
  update(feed) {
    this.#feed = feed;
    const { league, open, result, standings } = feed;
    if (!league) return;
    const me = standings.find(({ seat }) => seat === this.#seat);
    setText(this.#name, plain(me?.name ?? ""));
    setText(
      this.#place,
      me && league.played
        ? `rank ${whole(me.rank)} of ${whole(standings.length)} · ${count(me.score, "point")}`
        : count(standings.length, "player"),
    );
    setText(this.#rules, rules(league));
    setText(
      this.#round,
      league.state === "waiting"
        ? "You are in"
        : league.state === "finished"
          ? "Finished"
          : roundOf(open?.round ?? league.played + 1, league.rounds),
    );

    const left = open?.closesAt && league.state === "running" ? open.closesAt - performance.now() : null;
    setText(this.#countdown, left === null ? "" : countdown(left));
    this.#countdown.classList.toggle("hurry", left !== null && left < HURRY_MS);
    this.#timeLeft.hidden = left === null;
    this.#timeLeft.value = Math.max(0, left ?? 0) / Math.max(league.deadline_ms, league.pace_ms);

    const playable = open !== null && (league.state === "running" || league.state === "held");
    const done = open !== null && (this.#sent?.round === open.round || open.answered.includes(this.#seat));
    refill(this.#form, league.numbers, () => [this.#numbersForm(league)]);
    this.#offerForm(playable && !done);
    const status = this.#statusLines(feed, league, done);
    refill(this.#status, status, () => status.map((line, index) => h("p", { class: index ? "hint" : "big" }, line)));

    this.#numbers.element.hidden = !result;
    if (result === this.#drawn) return;
    this.#drawn = result;
    this.#numbers.update(result, standings, { you: this.#seat });
    setText(this.#outcome, result ? outcome(result, this.#seat) : "");
  }

  /** @param {boolean} offered */
  #offerForm(offered) {
    if (offered !== this.#form.hidden) return;
    this.#form.hidden = !offered;
    // On a phone, the keyboard would cover the result that has just come.
    if (offered && matchMedia("(pointer: fine)").matches && !document.querySelector("dialog"))
      this.#form.querySelector("input")?.focus();
  }

  /**
   * @param {Feed} feed
   * @param {League} league
   * @param {boolean} done
   * @returns {string[]}
   */
  #statusLines({ open, standings }, league, done) {
    if (league.state === "waiting") return ["Waiting for the start", "Keep this page open."];
    if (league.state === "finished") return (league.played > 0 && verdict(standings)) || ["No round was played"];
    if (!done || !open) return league.state === "paused" ? ["Paused"] : [];
    const numbers = this.#sent?.round === open.round ? this.#sent.numbers.join(" and ") : null;
    return [
      numbers ? `✓ You played ${numbers}` : "✓ You have played",
      `${whole(new Set([...open.answered, this.#seat]).size)} of ${whole(standings.length)} have answered.`,
    ];
  }

  /** @param {League} league */
  #numbersForm(league) {
    const labels = league.numbers === 1 ? ["Your number"] : ["First number", "Second number"];
    const inputs = labels.map(() => input({ inputmode: "decimal", enterkeyhint: "send", placeholder: "0 to 100" }));
    const submit = async () => {
      const numbers = inputs.map(({ value }) => {
        const number = readNumber(value);
        if (!(number > 0 && number < 100))
          throw new Error(`“${plain(value)}” is not a number above 0 and below 100. Try one like 12.5 or 12,5.`);
        return number;
      });
      const round = this.#feed?.open?.round ?? 0;
      await call("POST", `${leagueRoute(this.#id)}/submissions`, { token: this.#token, body: { round, numbers } });
      this.#sent = { round, numbers };
      for (const box of inputs) box.value = "";
      if (this.#feed) this.update(this.#feed);
    };
    return form(
      "Send",
      submit,
      h("div", { class: "fields" }, ...inputs.map((box, index) => field(labels[index], box))),
    );
  }
}

/**
 * @param {Result} result
 * @param {number} seat
 */
function outcome({ numbers, points, winners, g }, seat) {
  const own = numbers[seat];
  if (!own) return "You did not play this round.";
  const played = own.map((number) => decimal(number)).join(" and ");
  if (winners.includes(seat)) return `★ You won with ${played}: ${signed(points[seat])}`;
  const distance = Math.min(...own.map((number) => Math.abs(number - g)));
  return `You played ${played}, which was ${decimal(distance, 3)} from G${points[seat] ? `: ${signed(points[seat])}` : "."}`;
}
