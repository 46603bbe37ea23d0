// A debrief's screens, one at a time. The server has worked out every chart and sentence.
import { fill, h } from "../lib/dom.js";
import { t } from "../lib/locale.js";
import { keepScreenOn, showPage } from "../lib/shell.js";

/**
 * @typedef {{ tag: string, attributes: Record<string, string>, text?: string, children?: Shape[] }} Shape
 * @typedef {{ title: string, sentence: string, figure: Shape }} Screen
 */

const HTML = "http://www.w3.org/1999/xhtml";
const SVG = "http://www.w3.org/2000/svg";
const HIDES_MARKS = "gnumber-hide-marks";
/** @type {Record<string, number>} A presenter's remote sends the page keys. */
const STEPS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };

/** @param {string} name */
function loadStyle(name) {
  return new Promise((done) =>
    document.head.append(
      h("link", { rel: "stylesheet", href: `/assets/css/${name}.css`, onload: done, onerror: done }),
    ),
  );
}

function hidMarksLastTime() {
  try {
    return localStorage.getItem(HIDES_MARKS) === "true";
  } catch {
    return false;
  }
}

/** @param {Screen[]} screens */
export async function present(screens) {
  keepScreenOn();
  await Promise.all([loadStyle("screens"), loadStyle("debrief")]);
  const stage = h("section", { class: "screen", "aria-live": "polite" });
  const place = h("span", { class: "hint" });
  const back = h("button", { onclick: () => go(index - 1) }, t("← Back"));
  const next = h("button", { class: "primary", onclick: () => go(index + 1) }, t("Next →"));
  const marks = h("button", { title: t("Or press M"), onclick: () => hideMarks(!hidesMarks) });
  let index = 0;
  let hidesMarks = false;

  /** @param {number} wanted */
  function go(wanted) {
    index = Math.max(0, Math.min(screens.length - 1, Math.trunc(wanted) || 0));
    const { title, sentence, figure } = screens[index];
    fill(stage, h("h2", {}, title), h("p", { class: "sentence" }, sentence), build(figure, HTML));
    place.textContent = t("a screen|{place} of {screens}", { place: index + 1, screens: screens.length });
    back.disabled = index === 0;
    next.disabled = index === screens.length - 1;
    marks.hidden = !stage.querySelector(".marks");
    history.replaceState(null, "", `#${index + 1}`);
  }

  /** @param {boolean} hides It is remembered, so that opening the page in class does not give the answer away. */
  function hideMarks(hides) {
    hidesMarks = hides;
    stage.classList.toggle("hides-marks", hides);
    marks.textContent = hides ? t("Show the marks") : t("Hide the marks");
    try {
      localStorage.setItem(HIDES_MARKS, String(hides));
    } catch {
      // A browser that stores nothing forgets it.
    }
  }

  const fromAddress = () => go(Number(location.hash.slice(1)) - 1);
  addEventListener("hashchange", fromAddress);
  addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key.toLowerCase() === "m" && !marks.hidden) hideMarks(!hidesMarks);
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    go(index + STEPS[event.key]);
  });
  hideMarks(hidMarksLastTime());
  fromAddress();
  showPage("debrief", stage, h("nav", { class: "steps", "aria-label": t("Screens") }, marks, place, back, next));
}

/**
 * @param {Shape} shape
 * @param {string} outer The namespace of the element that holds it.
 * @returns {Element}
 */
function build({ tag, attributes, text = "", children = [] }, outer) {
  const namespace = tag === "svg" ? SVG : outer;
  const element = document.createElementNS(namespace, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(text, ...children.map((child) => build(child, namespace)));
  return element;
}
