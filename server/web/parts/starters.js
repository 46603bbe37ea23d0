// Bots to start from.
import { addressOf, fetchFile } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { attempt, problemBox, save } from "../lib/forms.js";
import { t } from "../lib/locale.js";

const LANGUAGES = {
  python: "Python",
  javascript: "JavaScript",
  java: "Java",
  c: "C",
  cpp: "C++",
  csharp: "C#",
  rust: "Rust",
};

/** Goes beside a link to a .zip or .jsonl file. Chrome holds those back on plain HTTP, except from the same computer. */
export function keepHint() {
  return isSecureContext
    ? null
    : h("p", { class: "hint keep" }, t("If Chrome calls the download insecure, press Keep in its list of downloads."));
}

/**
 * @param {string} id The league or contest that the bot will join.
 * @param {string} [token] With one, the bot plays that seat. A link cannot send it, so these are buttons.
 */
export function starters(id, token) {
  const problem = problemBox();
  const offers = Object.entries(LANGUAGES).map(([language, label]) => {
    const route = "GET /v1/starters/{language}";
    const params = { language, league: id };
    if (!token) return h("a", { class: "button download", href: addressOf(route, params), download: true }, label);
    const download = async () => save(`gnumber-${language}-bot.zip`, await fetchFile(route, params, { token }));
    return h("button", { class: "download", onclick: attempt(problem, download) }, label);
  });
  return h("div", { class: "starters" }, h("div", { class: "buttons" }, ...offers), problem, keepHint());
}
