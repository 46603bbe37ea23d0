import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

const WEB = new URL("../../server/web/", import.meta.url);
const FLOORS = ["lib", "parts", "pages"];

function importsOf(file) {
  const lines = readFileSync(new URL(file, WEB), "utf8").matchAll(/^import [^;]*"([^"]+)";/gm);
  return [...lines].map(([, target]) => path.posix.join(path.posix.dirname(file), target));
}

test("the pages' modules import only downward, and in no circle", () => {
  const floor = (file) => FLOORS.indexOf(file.split("/")[0]);
  const sound = new Set();
  const walk = (file, way) => {
    assert(!way.includes(file), `a circle: ${[...way, file].join(" > ")}`);
    if (sound.has(file)) return;
    for (const target of importsOf(file)) {
      assert(floor(target) <= floor(file), `${file} imports ${target}`);
      walk(target, [...way, file]);
    }
    sound.add(file);
  };
  const pages = readdirSync(new URL("pages", WEB), { recursive: true }).filter((file) => file.endsWith(".js"));
  for (const page of pages) walk(`pages/${page.replaceAll(path.sep, "/")}`, []);
  assert(sound.has("lib/dom.js"));
});
