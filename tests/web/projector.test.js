// What a teacher needs of the projector in a lesson by hand.
import assert from "node:assert/strict";
import { test } from "node:test";
import { CHINESE, classroom, shows } from "./support/browser.js";
import { noteCanvasText, unreadable } from "./support/layout.js";

const room = classroom();
const students = (size) => Array.from({ length: size }, (_, seat) => `student-${seat}`);

async function drawn(page, panel) {
  assert.deepEqual(await page.evaluate(unreadable, ".outcome > :last-child"), []);
  return page.locator(`${panel} canvas`).evaluate(({ texts }) => texts.map(({ text }) => text.replace(/\p{Cf}/gu, "")));
}

test("a tie names its winners and their number, and equal numbers are counted in the main picture", async (t) => {
  const { play } = await room.server.table("stacks", students(40), { rounds: 2 });
  await play([20, 20, 20, 20, ...Array(30).fill(33), ...Array(6).fill(50)]);
  const page = await room.open(t, "/leagues/stacks", { script: noteCanvasText });
  await shows(page.locator(".outcome"), ["★ student-0, student-1, student-2 and student-3 tie with 20"]);

  // The banner at the end takes room from the picture.
  await play([20, 20, 20, 20, 20, ...Array(29).fill(33), ...Array(6).fill(50)]);
  await shows(page.locator(".outcome"), ["★ student-0, student-1, student-2 and 2 more tie with 20"]);
  await page.locator(".verdict").waitFor();
  const counts = (await drawn(page, ".round-numbers")).filter((text) => text.startsWith("×"));
  assert.deepEqual(counts, ["×29", "×6", "×5"]);
  const numbers = await page.locator(".round-numbers").boundingBox();
  assert(numbers.height > 2 * (await page.locator(".g").boundingBox()).height);
  assert(await page.locator(".race").isHidden());
});

test("a full lobby shows the newest and the missing in large type, and counts the rest", async (t) => {
  const route = await room.server.league("full");
  const list = `Display name\n${students(120).join("\n")}`;
  const { players } = await room.server.call("POST", `${route}/roster`, list);
  const arrive = ({ token }) => room.server.bot({ league: "full", token }, () => 1);
  for (const player of players.slice(4)) await arrive(player);
  const page = await room.open(t, "/leagues/full");
  await shows(page.locator(".arrivals h2"), ["116 of 120 players connected"]);
  await arrive(players[0]);
  await shows(page.locator(".names li:first-child"), ["student-0"]);
  const missing = await page.locator(".names .away:visible bdi").allInnerTexts();
  assert.deepEqual(missing.sort(), ["student-1", "student-2", "student-3"]);
  const shown = await page.locator(".names li:visible bdi").count();
  await shows(page.locator(".names .more"), [`and ${120 - shown} more connected`]);
  assert.deepEqual(await page.evaluate(unreadable, ".names li:not([hidden])"), []);
  assert((await page.locator(".names").evaluate((list) => parseFloat(getComputedStyle(list).fontSize))) >= 17);

  const chinese = await room.open(t, "/leagues/full", CHINESE);
  await shows(chinese.locator(".arrivals h2"), /117/);
  await chinese.locator(".qr").waitFor();
  assert.deepEqual(await chinese.evaluate(unreadable, ".names li:not([hidden])"), []);
});

test("on a board of five, a long name is whole, and two teams that differ at the end are told apart", async (t) => {
  const team = (letter) => `The Magnificent Machine Learners Team ${letter}`;
  const { play } = await room.server.table("five", ["Mohammed Al-Farouk", team("A"), team("B"), "Zoë", "bob"]);
  await play([30, 12, 13, 40, 22]);
  const page = await room.open(t, "/leagues/five", { script: noteCanvasText });
  await shows(page.locator(".outcome > :last-child"), ["B wins with 13"]);
  assert.deepEqual(await page.evaluate(unreadable, ".who > :first-child"), []);
  for (const panel of [".round-numbers", ".race"]) assert((await drawn(page, panel)).includes("Mohammed Al-Farouk"));
  const teams = (await drawn(page, ".round-numbers")).filter((text) => text.startsWith("The"));
  assert.deepEqual(teams.map((text) => text.at(-1)).sort(), ["A", "B"]);
});

test("when G collapses, no two ticks are printed over each other", async (t) => {
  const { play } = await room.server.table("collapsed", ["ada", "bob", "cy"]);
  await play([1.1e-150, 1.25e-150, 1.4e-150]);
  const page = await room.open(t, "/leagues/collapsed", {
    script: noteCanvasText,
    viewport: { width: 360, height: 640 },
  });
  await shows(page.locator(".round-numbers h2"), ["Round 1"]);
  assert((await drawn(page, ".round-numbers")).some((text) => /^\d.*e-15\d$/.test(text)));
});
