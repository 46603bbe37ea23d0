// Every page is the same shell; the path picks the module that fills it.
import { fetchLocale, messageOf } from "./lib/api.js";
import { h, isComposing } from "./lib/dom.js";
import { setLocale, t } from "./lib/locale.js";
import { showMasthead, showPage } from "./lib/shell.js";

/** @type {[RegExp, () => Promise<{ show: (...parts: string[]) => unknown }>][]} */
const PAGES = [
  [/^$/, () => import("./pages/front.js")],
  [/^\/home$/, () => import("./pages/home.js")],
  [/^\/contests\/([^/]+)$/, () => import("./pages/contest.js")],
  [/^\/contests\/([^/]+)\/play$/, () => import("./pages/contest-play.js")],
  [/^\/contests\/([^/]+)\/players\/([^/]+)\/tries\/([^/]+)$/, () => import("./pages/replay-try.js")],
  [/^\/organiser$/, () => import("./pages/organiser/index.js")],
  [/^\/replay$/, () => import("./pages/replay-file.js")],
  [/^\/leagues\/([^/]+)$/, () => import("./pages/league.js")],
  [/^\/leagues\/([^/]+)\/replay$/, () => import("./pages/replay-league.js")],
  [/^\/leagues\/([^/]+)\/debrief$/, () => import("./pages/debrief.js")],
  [/^\/leagues\/([^/]+)\/play$/, () => import("./pages/play.js")],
  [/^\/leagues\/([^/]+)\/players\/([^/]+)$/, () => import("./pages/player.js")],
];

// The Enter that picks a word of an input method must send no form.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && isComposing(event) && event.target instanceof HTMLInputElement) event.preventDefault();
});

const path = location.pathname.replace(/\/+$/, "");
try {
  setLocale(await fetchLocale());
  showMasthead();
  for (const [pattern, load] of PAGES) {
    const match = pattern.exec(path);
    if (match) await (await load()).show(...match.slice(1));
  }
} catch (error) {
  showPage(
    "message",
    h("h2", {}, t("This page could not be shown")),
    h("p", { role: "alert" }, messageOf(error)),
    h("button", { onclick: () => location.reload() }, t("Try again")),
  );
}
