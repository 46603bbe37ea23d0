// Whether anything is there to play hand-ins, and what it can play.
import { call } from "../lib/api.js";
import { NO_RUNNER } from "../lib/contests.js";
import { h, refill } from "../lib/dom.js";
import { list, t } from "../lib/locale.js";

/** @import { Installed, Runners } from "#api" */

/** What runners have seldom changes, so it is not asked for with every refresh. */
const KEPT_MS = 5000;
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
  return list(all.map(({ name, version }) => `${LANGUAGES[name] ?? name} ${version}`));
}

function noRunner() {
  return h("p", { class: "notice warning", role: "status" }, h("strong", {}, NO_RUNNER[0]), " ", NO_RUNNER[1]);
}

/** @param {Runners} runners */
function abilities({ languages, python_packages: packages }) {
  const imports = packages.length
    ? t("Python packages: {packages}.", { packages: listOf(packages) })
    : t("Python packages: none but the standard library and gnumber.");
  return h(
    "details",
    {},
    h("summary", {}, t("Languages and Python packages")),
    h("p", { class: "hint" }, t("Languages: {languages}.", { languages: listOf(languages) })),
    h("p", { class: "hint" }, imports),
  );
}

export class RunnersNote {
  element = h("div", { class: "runners" });
  #keptUntil = 0;

  /** Call it between reading the hand-ins and showing them, so that "No runner" never stands beside a runner's work. */
  async refresh() {
    if (performance.now() < this.#keptUntil) return;
    const runners = await call("GET /v1/runners");
    refill(this.element, runners, () => [runners.runners ? abilities(runners) : noRunner()]);
    this.#keptUntil = runners.runners ? performance.now() + KEPT_MS : 0;
  }
}
