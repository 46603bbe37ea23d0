import assert from "node:assert/strict";
import { test } from "node:test";
import { classroom, press, shows, upload } from "./support/browser.js";

const room = classroom();

/** ada wins the first round, and bob the other two. */
async function finished(id, settings) {
  const { route, play } = await room.server.table(id, ["ada", "bob", "cy"], { rounds: 3, ...settings });
  await play([10, 20, 30], [10, 5, 15], [24, 10, 41]);
  return route;
}

async function expectRound(page, round, g, scores) {
  await shows(page.locator(".progress strong"), [`Round ${round} of 3`]);
  await shows(page.locator(".figure"), [`G = ${g}`]);
  await shows(page.locator(".score span:first-child"), scores);
}

test("a finished board offers the replay, which plays to the end at the chosen speed", async (t) => {
  await finished("offered");
  const page = await room.open(t, "/leagues/offered");
  await page.getByRole("link", { name: "Watch the replay" }).click();
  await page.getByLabel("Speed").selectOption("1000");
  await expectRound(page, 3, 15.45, ["2", "1", "0"]);
  await page.getByRole("button", { name: "Play" }).waitFor();
});

test("a link opens a round, and the slider moves both ways and keeps the link up to date", async (t) => {
  await finished("linked", { scoring: "classic" });
  const page = await room.open(t, "/leagues/linked/replay?round=2");
  await expectRound(page, 2, 6.18, ["3", "3", "−4"]);
  await page.getByRole("slider").press("ArrowLeft");
  await expectRound(page, 1, 12.36, ["3", "0", "−2"]);
  await page.waitForURL(/round=1$/);
  await page.getByRole("slider").press("End");
  await press(page, "Previous round");
  await expectRound(page, 2, 6.18, ["3", "3", "−4"]);
  assert.match(await page.getByRole("link", { name: "Link to this round" }).getAttribute("href"), /replay\?round=2$/);
});

test("both kinds of record file are replayed, and a ragged one gets its line number", async (t) => {
  const route = await finished("filed");
  const exported = async (format) => (await fetch(`${room.server.url}${route}/export?format=${format}`)).text();
  const page = await room.open(t, "/replay", { expected: /400/ });
  const table = await exported("classic");

  await upload(page, "Choose a record", "cut.txt", table.trimEnd().replace(/\t[^\t]*$/, ""));
  await shows(page.getByRole("alert"), /line 4/i);
  const asExcelSavesIt = Buffer.from(`\ufeff${table.replace(/\r?\n/g, "\r\n")}`, "utf16le");
  await upload(page, "Choose a record", "match.txt", asExcelSavesIt);
  await page.getByRole("slider").press("End");
  await expectRound(page, 3, 15.45, ["6", "3", "−6"]);

  await page.getByRole("link", { name: "Open another file" }).click();
  await upload(page, "Choose a record", "filed.jsonl", await exported("jsonl"));
  await page.getByRole("slider").press("End");
  await expectRound(page, 3, 15.45, ["2", "1", "0"]);
  await shows(page.locator(".rankings bdi"), ["bob", "ada", "cy"]);
});
