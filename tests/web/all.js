// Runs every test file in one process, which loads Playwright and starts Chromium only once.
import { readdirSync } from "node:fs";
import { describe } from "node:test";

const files = readdirSync(new URL(".", import.meta.url)).filter((name) => name.endsWith(".test.js"));

// Much of a test is waiting for a page's next refresh, so two files run at once.
describe("the pages", { concurrency: 2 }, () => {
  for (const file of files) describe(file, { concurrency: 1 }, () => import(`./${file}`));
});
