// How to get into a league or a contest: by phone, or with a bot.
import { addressOf, call } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { attempt, problemBox } from "../lib/forms.js";
import { t, tParts } from "../lib/locale.js";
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
  if (!token) return h("p", {}, t("You need the join code from the organiser."));
  const problem = problemBox();
  const reveal = attempt(problem, async () => {
    const { code } = await call("GET /v1/leagues/{id}/roster", { id }, { token });
    fill(line, ...tParts("Join code {code}", { code: h("strong", { class: "code" }, code) }));
  });
  const line = h("div", { class: "code-line" }, h("button", { onclick: reveal }, t("Show the join code")), problem);
  return line;
}

/** @param {LeagueInfo} league */
export function leagueJoining({ id, entry, room }) {
  return joining(
    addressOf("GET /v1/leagues/{id}/qr.svg", { id }),
    entry === "code" ? codeLine(id) : entry === "roster" && personalLinkLine(),
    (server) => [
      h("h3", {}, t("Or bring a bot, from a starter")),
      entry === "roster" ? h("p", {}, t("Your personal link has one that plays your seat.")) : starters(id),
      botAddress(server, id),
      typeof room === "number" &&
        h(
          "p",
          { class: "hint" },
          ...tParts("Classic bots: host {host} · room {room}", {
            host: h("code", {}, server.http_url),
            room: String(room),
          }),
        ),
    ],
  );
}

/** @param {ContestInfo} contest */
export function contestJoining({ id, play }) {
  return joining(addressOf("GET /v1/home/qr.svg"), personalLinkLine(), (server) =>
    play === "hosted"
      ? [h("h3", {}, t("Hand in your bot there, as often as you like"))]
      : [h("h3", {}, t("Start your bot once, and it plays every heat")), botAddress(server, id)],
  );
}

/** @param {string} url Goes beside an address that is meant for others. */
export function onlyHereHint(url) {
  if (!/^(127\.|localhost$|\[::1\]$)/.test(new URL(url).hostname)) return null;
  const command = h("code", {}, "gnumber serve --lan");
  return h(
    "p",
    { class: "hint" },
    ...tParts("Only this computer can reach this server. For a room, run {command}.", { command }),
  );
}

function personalLinkLine() {
  return h("p", {}, t("Use the personal link or the token that the organiser gave you."));
}

/**
 * @param {About} server
 * @param {string} id
 */
function botAddress(server, id) {
  const values = { address: h("code", {}, server.tcp_url), id: h("code", {}, id) };
  return h("p", { class: "hint" }, ...tParts("Server {address} · league {id}", values));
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
      h("h3", {}, t("Scan the code, or open")),
      h("p", { class: "address" }, address),
      admission,
      onlyHereHint(server.http_url),
    );
    where.style.setProperty("--letters", String(address.length));
    fill(
      element,
      // The address in the query keeps a browser from showing the picture of an earlier one.
      h("img", { class: "qr", src: `${qr}?of=${encodeURIComponent(address)}`, alt: t("QR code of that address") }),
      where,
      h("div", { class: "bots" }, ...forBots(server)),
    );
  })();
  return element;
}
