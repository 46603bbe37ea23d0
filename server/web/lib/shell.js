// The parts of index.html that a page fills.
import { arrange, h, refill } from "./dom.js";
import { locale, switchTo, t } from "./locale.js";

/** @param {string} selector */
function part(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/** Words the masthead's own controls, and adds the switch of languages. */
export function showMasthead() {
  part("#links").setAttribute("aria-label", t("Pages"));
  part("#theme").setAttribute("aria-label", t("Switch between light and dark"));
  part("#theme").title = t("Light or dark");
  const options = locale.choices.map(({ tag, name }) =>
    h("option", { value: tag, lang: tag, selected: tag === locale.tag }, name),
  );
  const select = h("select", { "aria-label": t("Language") }, ...options);
  select.addEventListener("change", () => switchTo(select.value));
  part("#language").append(select);
}

/**
 * @param {string} kind Picks the page's layout in the style sheets.
 * @param {...Element} children
 */
export function showPage(kind, ...children) {
  if (document.body.dataset.page !== kind) document.body.dataset.page = kind;
  arrange(part("main"), children);
}

/**
 * @param {string} title
 * @param {string} [state] A league's state, or a word in its place.
 */
export function setHeading(title, state) {
  refill(part("#heading"), [title, state], () => {
    document.title = `${title} · gnumber`;
    return [h("h1", {}, title), state && stateBadge(state)];
  });
}

/** @param {string} state */
export function stateBadge(state) {
  return h("span", { class: "badge", "data-state": state }, stateInWords(state));
}

/** @param {string} state A league's, a contest's or a seat's. Any other word is shown as it is. */
export function stateInWords(state) {
  /** @type {Record<string, string>} */
  const words = {
    waiting: t("a league's state|waiting"),
    running: t("a league's state|running"),
    paused: t("a league's state|paused"),
    held: t("a league's state|held"),
    finished: t("a league's state|finished"),
    damaged: t("a league's state|damaged"),
  };
  return words[state] ?? statusInWords(state);
}

/** @param {string} status A seat's. */
export function statusInWords(status) {
  /** @type {Record<string, string>} */
  const words = {
    online: t("a seat|online"),
    offline: t("a seat|offline"),
    benched: t("a seat|benched"),
    removed: t("a seat|removed"),
  };
  return words[status] ?? status;
}

/** @typedef {[label: string, addressOrAction: string | (() => void)] | false} Link */

/** @param {...Link} links */
export function setLinks(...links) {
  const present = links.filter((link) => link !== false);
  refill(part("#links"), present, () =>
    present.map(([label, target]) =>
      typeof target === "string"
        ? h("a", { class: "button quiet", href: target }, label)
        : h("button", { class: "quiet", onclick: target }, label),
    ),
  );
}

/**
 * A page with nothing to show but why.
 * @param {string} title
 * @param {string} text
 */
export function showMessage(title, text) {
  if (part("main > h2")?.textContent === title) return;
  showPage("message", h("h2", {}, title), h("p", {}, text), h("a", { class: "button", href: "/" }, t("All leagues")));
}

/** Nobody touches a projector's laptop. Browsers grant this on localhost and HTTPS only, and only while the page shows. */
export function keepScreenOn() {
  const ask = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
  ask();
  document.addEventListener("visibilitychange", ask);
}
