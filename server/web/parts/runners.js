// Whether anything is there to play hand-ins, and what it can play.
import { call, poll } from "../lib/api.js";
import { NO_RUNNER } from "../lib/contests.js";
import { h, refill } from "../lib/dom.js";

/** @import { Installed, Runners } from "#api" */

const REFRESH_MS = 5000;
/** @type {Record<string, string>} */
const LANGUAGES = {
  c: "C",
  cpp: "C++",
  csharp: "C#",
  java: "Java",
  javascript: "Node.js",
  julia: "Julia",
  python: "Python",
  rust: "Rust",
};

/** @param {Installed[]} all */
function listOf(all) {
  return all.map(({ name, version }) => `${LANGUAGES[name] ?? name} ${version}`).join(", ");
}

function noRunner() {
  return h("p", { class: "notice warning", role: "status" }, h("strong", {}, NO_RUNNER[0]), " ", NO_RUNNER[1]);
}

/** @param {Runners} runners */
function abilities({ languages, python_packages: packages }) {
  const imports = packages.length ? listOf(packages) : "none but the standard library and gnumber";
  return h(
    "details",
    {},
    h("summary", {}, "Languages and Python packages"),
    h("p", { class: "hint" }, `Languages: ${listOf(languages)}.`),
    h("p", { class: "hint" }, `Python packages: ${imports}.`),
  );
}

/**
 * It keeps itself up to date.
 * @param {AbortSignal} [signal] Ends that.
 */
export function runnersNote(signal) {
  const element = h("div", { class: "runners" });
  /** @param {Runners} runners */
  const show = (runners) => refill(element, runners, () => [runners.runners ? abilities(runners) : noRunner()]);
  // The page around it says when the server is away.
  poll(REFRESH_MS, () => call("GET /v1/runners").then(show, () => {}), signal);
  return element;
}
