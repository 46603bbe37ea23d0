// How to get into a league or a contest: by phone, or with a bot.
import { addressOf, call } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { attempt, problemBox } from "../lib/forms.js";
import { organiserToken } from "../lib/tokens.js";
import { starters } from "./starters.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { About, ContestInfo, LeagueInfo } from "#api" */

/**
 * The code stays hidden until the organiser asks, since this page is on a projector.
 * @param {string} id
 */
function codeLine(id) {
  const token = organiserToken.get();
  if (!token) return h("p", {}, "You need the join code from the organiser.");
  const problem = problemBox();
  const reveal = attempt(problem, async () => {
    const { code } = await call("GET /v1/leagues/{id}/roster", { id }, { token });
    fill(line, "Join code ", h("strong", { class: "code" }, code));
  });
  const line = h("div", { class: "code-line" }, h("button", { onclick: reveal }, "Show the join code"), problem);
  return line;
}

/** @param {LeagueInfo} league */
export function leagueJoining({ id, entry, room }) {
  return joining(
    addressOf("GET /v1/leagues/{id}/qr.svg", { id }),
    entry === "code" ? codeLine(id) : entry === "roster" && personalLinkLine(),
    (server) => [
      h("h3", {}, "Or bring a bot, from a starter"),
      entry === "roster" ? h("p", {}, "Your personal link has one that plays your seat.") : starters(id),
      botAddress(server, id),
      typeof room === "number" &&
        h("p", { class: "hint" }, "Classic bots: host ", h("code", {}, server.http_url), ` · room ${room}`),
    ],
  );
}

/** @param {ContestInfo} contest */
export function contestJoining({ id, play }) {
  return joining(addressOf("GET /v1/home/qr.svg"), personalLinkLine(), (server) =>
    play === "hosted"
      ? [h("h3", {}, "Hand in your bot there, as often as you like")]
      : [h("h3", {}, "Start your bot once, and it plays every heat"), botAddress(server, id)],
  );
}

/** @param {string} url Goes beside an address that is meant for others. */
export function onlyHereHint(url) {
  if (!/^(127\.|localhost$|\[::1\]$)/.test(new URL(url).hostname)) return null;
  const command = h("code", {}, "gnumber serve --lan");
  return h("p", { class: "hint" }, "Only this computer can reach this server. For a room, run ", command, ".");
}

function personalLinkLine() {
  return h("p", {}, "Use the personal link or the token that the organiser gave you.");
}

/**
 * @param {About} server
 * @param {string} id
 */
function botAddress(server, id) {
  return h("p", { class: "hint" }, "Server ", h("code", {}, server.tcp_url), " · league ", h("code", {}, id));
}

/**
 * @param {string} qr Where the QR code is.
 * @param {Child} admission What a person needs to get in.
 * @param {(server: About) => Child[]} forBots
 */
function joining(qr, admission, forBots) {
  const problem = problemBox();
  const element = h("div", { class: "join" }, problem);
  attempt(problem, async () => {
    const server = await call("GET /v1/server");
    const address = server.http_url.replace(/^http:\/\/|\/$/g, "");
    const where = h(
      "div",
      { class: "where" },
      h("h3", {}, "Scan the code, or open"),
      h("p", { class: "address" }, address),
      admission,
      onlyHereHint(server.http_url),
    );
    where.style.setProperty("--letters", String(address.length));
    fill(
      element,
      // The address in the query keeps a browser from showing the picture of an earlier one.
      h("img", { class: "qr", src: `${qr}?of=${encodeURIComponent(address)}`, alt: "QR code of that address" }),
      where,
      h("div", { class: "bots" }, ...forBots(server)),
    );
  })();
  return element;
}
