// How to get into a league: by phone, or with a bot.
import { call, leagueRoute } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { attempt, problemBox } from "../lib/forms.js";
import { organiserToken } from "../lib/tokens.js";

/** @import { League, ServerInfo } from "../lib/types.js" */

const STARTERS = { python: "Python", javascript: "JavaScript", java: "Java", cpp: "C++", rust: "Rust" };

/** @param {string} id The league that the bot will join. */
export function starterLinks(id) {
  const links = Object.entries(STARTERS).map(([key, name]) =>
    h("a", { class: "button download", href: `/v1/starters/${key}?league=${id}`, download: true }, name),
  );
  return h("div", { class: "buttons" }, ...links);
}

/**
 * The code stays hidden until the organiser asks, since this page is on a projector.
 * @param {string} id
 */
function codeLine(id) {
  const token = organiserToken.get();
  if (!token) return h("p", {}, "You need the join code from the organiser.");
  const problem = problemBox();
  const reveal = attempt(problem, async () => {
    const { code } = await call("GET", `${leagueRoute(id)}/roster`, { token });
    fill(line, "Join code ", h("strong", { class: "code" }, code));
  });
  const line = h("div", { class: "code-line" }, h("button", { onclick: reveal }, "Show the join code"), problem);
  return line;
}

/** @param {League} league */
export function joinInstructions({ id, entry, room }) {
  const element = h("div", { class: "join" });
  call("GET", "/v1/server").then(
    (/** @type {ServerInfo} */ server) => {
      const address = server.http_url.replace(/^http:\/\/|\/$/g, "");
      const onlyHere = /^(127\.|localhost$|\[::1\]$)/.test(new URL(server.http_url).hostname);
      const where = h(
        "div",
        { class: "where" },
        h("h3", {}, "Scan the code, or open"),
        h("p", { class: "address" }, address),
        entry === "code" && codeLine(id),
        entry === "roster" && h("p", {}, "Use the personal link or the token that the organiser gave you."),
        onlyHere &&
          h(
            "p",
            { class: "hint" },
            "Only this computer can reach that address. For a room, run ",
            h("code", {}, "gnumber serve --lan"),
            ".",
          ),
      );
      where.style.setProperty("--letters", String(address.length));
      fill(
        element,
        h("img", { class: "qr", src: `${leagueRoute(id)}/qr.svg`, alt: "QR code of the page for playing by hand" }),
        where,
        h(
          "div",
          { class: "bots" },
          h("h3", {}, "Or bring a bot, from a starter"),
          starterLinks(id),
          h("p", { class: "hint" }, "Server ", h("code", {}, server.tcp_url), " · league ", h("code", {}, id)),
          room !== undefined &&
            h("p", { class: "hint" }, "Classic bots: host ", h("code", {}, server.http_url), ` · room ${room}`),
        ),
      );
    },
    (error) => fill(element, h("p", { class: "problem" }, error.message)),
  );
  return element;
}
