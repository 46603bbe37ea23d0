// A contest, from the organiser's page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { classroom, press, saved, shows } from "./support/browser.js";
import { ORGANISER } from "./support/server.js";

const room = classroom();

test("a contest is made from a league's players, played, appealed, exported and deleted", async (t) => {
  const call = room.server.call.bind(room.server);
  const { tokens } = await room.server.table("week-1", ["ada", "bob", "eve"]);
  const page = await room.open(t, `/organiser#token=${ORGANISER}`, { expected: /400|404/ });
  await press(page, "New contest");
  await page.getByRole("combobox", { name: "Players" }).selectOption("week-1");
  const settings = { Name: "final", Heats: "1", Rounds: "0", "Deadline, in seconds": "600", Wildcard: "0" };
  for (const [label, value] of Object.entries(settings)) await page.getByLabel(label, { exact: true }).fill(value);
  await page.getByText("More settings").click();
  await page.getByLabel("Fewest seats").fill("0");
  await page.getByLabel("Group size").fill("3");
  await press(page, "Create the contest");
  await shows(page.locator("form").getByRole("alert"), /^“Rounds”.* must be from 1 to 100000/);
  await page.getByLabel("Rounds", { exact: true }).fill("2");
  await press(page, "Create the contest");
  await shows(page.locator(".outlook"), /^0 connected. It will take about .* and 20 min if one always/);
  await shows(page.locator(".players bdi"), ["ada", "bob", "eve"]);

  const seated = Promise.all(tokens.map((token) => room.server.knock("final", token)));
  await shows(page.locator(".outlook"), /^3 connected/);
  await press(page, "Start");
  const [route] = await seated;
  const submit = async (index, round) => {
    await call("GET", `${route}/next`, undefined, tokens[index]);
    await call("POST", `${route}/submissions`, { round, numbers: [10 + 20 * index] }, tokens[index]);
  };
  await Promise.all([submit(0, 1), submit(1, 1)]);
  await shows(page.locator(".controls strong"), ["Heat 1 of 1"]);
  // The page lists a player once the others have waited a second for her. A longer wait does no harm.
  await sleep(1000);
  await submit(2, 1);
  await shows(page.locator(".slowest tbody th").first(), ["eve"]);
  await Promise.all([0, 1, 2].map((index) => submit(index, 2)));
  await shows(page.locator(".controls .badge"), ["finished"]);

  await press(page, "Receipts: ada");
  const heat = page.locator(".appeal tbody tr");
  await shows(heat, /played, rounds 1–2, \d+:\d\d/);
  await press(page, "Excuse: heat 1");
  await page.getByLabel("Reason").fill("Her laptop slept");
  await page.keyboard.press("Enter");
  await shows(heat, /Her laptop slept/);
  const excused = async () =>
    (await call("GET", "/v1/contests/final/rankings")).rankings.find(({ name }) => name === "ada").excused;
  assert.equal(await excused(), 1);
  await press(page, "Take back: heat 1");
  await shows(heat, /Excuse$/);
  assert.equal(await excused(), 0);
  await page.keyboard.press("Escape");
  await shows(page.locator(".log"), /excuse/i);

  await press(page, "Debrief…");
  await shows(page.getByRole("dialog"), /In 1 heat, no two players seem to have agreed/);
  await page.keyboard.press("Escape");

  const record = await saved(page, page.getByRole("button", { name: "JSON Lines" }));
  assert.equal(String(record.bytes).match(/"type":"result"/g).length, 2);
  await press(page, "Delete…");
  await page.getByLabel("Type its name").fill("final");
  await press(page, "Delete for good");
  await shows(page.locator(".create h2"), ["New league"]);
  await assert.rejects(call("GET", "/v1/contests/final"));
});
