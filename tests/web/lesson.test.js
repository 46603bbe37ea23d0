// A lesson and a homework whose rounds the organiser closes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, classroom, fitsItsWidth, press, shows } from "./support/browser.js";
import { noteCanvasText, unreadable } from "./support/layout.js";
import { ORGANISER } from "./support/server.js";

const room = classroom();

async function preset(name) {
  const { presets } = await room.server.call("GET", "/v1/presets");
  return presets.find((preset) => preset.name === name).settings;
}

async function signedIn(t, id, device) {
  const page = await room.open(t, `/organiser?league=${id}#token=${ORGANISER}`, device);
  await page.locator(".round-button button").waitFor();
  return page;
}

/** Waits until the button has the label and heeds a press again. */
async function ready(page, label) {
  await shows(page.locator(".round-button button:not([aria-disabled]) span"), [label]);
}

test("one key opens a round, closes it when the room is ready, and opens the next", async (t) => {
  const { route, submit } = await room.server.table("lesson", ["ada", "bob"], await preset("two-thirds"));
  const projector = await signedIn(t, "lesson", { script: noteCanvasText, expected: /409/ });
  await projector.goto("/leagues/lesson");
  await ready(projector, "Open round 1");
  await projector.keyboard.press("Space");
  await ready(projector, "Close round 1");
  await projector.keyboard.press("Space");
  await shows(projector.getByRole("alert"), /Nobody has answered round 1/);

  await Promise.all([submit(0, 1, 0), submit(1, 1, 100)]);
  await shows(projector.locator(".arrivals h2"), ["2 of 2 have answered"]);
  const latecomer = await room.open(t, "/leagues/lesson/play", PHONE);
  await shows(latecomer.locator(".sign-in"), /Pick a whole number from 0 to 100\. G is 2\/3 times/);
  await latecomer.getByLabel("Your name").fill("cy");
  await press(latecomer, "Join");
  await shows(projector.locator(".arrivals h2"), ["2 of 3 have answered"]);
  await latecomer.getByLabel("Your number").fill("35.5");
  await press(latecomer, "Send");
  await shows(latecomer.getByRole("alert"), /“35.5” is not a whole number/);
  await latecomer.getByLabel("Your number").fill("٣٥");
  await press(latecomer, "Send");
  await shows(latecomer.locator(".turn .status p"), ["✓ You played 35", "3 of 3 have answered"]);

  await ready(projector, "Close round 1");
  await projector.keyboard.press("Space");
  await shows(projector.locator(".outcome"), ["★ cy wins with 35"]);
  await shows(projector.locator(".progress strong"), ["Round 1 of 4"]);
  await shows(latecomer.locator(".turn .big"), ["Waiting for round 2"]);
  assert.equal(await projector.locator(".notice").count(), 0);
  assert.deepEqual(await projector.evaluate(unreadable, ".progress strong, .round-button button"), []);

  await ready(projector, "Open round 2");
  await projector.keyboard.press("PageDown");
  await shows(projector.locator(".answers"), ["0 of 3 have answered"]);
  assert((await projector.locator(".progress").boundingBox()).height < 60, "the count and the button share a line");
  assert.equal((await room.server.call("GET", route)).state, "running");
});

test("she closes a round from her phone, and a spectator's keys do nothing", async (t) => {
  const { route, submit } = await room.server.table("phone", ["ada", "bob", "cy"], await preset("by-hand"));
  await room.server.call("POST", `${route}/start`);
  await Promise.all([submit(0, 1, 0), submit(1, 1, 12.5)]);
  const spectator = await room.open(t, "/leagues/phone");
  await shows(spectator.locator(".arrivals h2"), ["2 of 3 have answered"]);
  await spectator.keyboard.press("Space");
  assert(await spectator.locator(".round-button button").isHidden());

  const phone = await signedIn(t, "phone", PHONE);
  await shows(phone.locator(".answers"), ["2 of 3 have answered"]);
  await fitsItsWidth(phone);
  const button = await phone.locator(".round-button button").boundingBox();
  assert(button.y + button.height <= PHONE.viewport.height, "the button is on the first screen");
  await press(phone, "Close round 1");
  await ready(phone, "Open round 2");
  await press(phone, "Open round 2");
  await ready(phone, "Close round 2");
  await submit(2, 2, 5);
  await press(phone, "Stop…");
  await shows(phone.getByRole("dialog"), /The open round is scored/);
  await press(phone, "Stop the league");
  await shows(spectator.locator(".progress strong"), ["2 rounds played"]);
});

test("a homework says in words when it closes, and shows her answer on another device", async (t) => {
  const settings = { ...(await preset("two-thirds")), rounds: 1, deadline_ms: 86_400_000 };
  const { route, tokens, submit } = await room.server.table("homework", ["ada", "bob"], settings);
  await room.server.call("POST", `${route}/start`);
  await submit(0, 1, 0);
  const phone = await room.open(t, `/leagues/homework/play#token=${tokens[0]}`, { ...PHONE, locale: "en-GB" });
  await shows(phone.locator(".turn .big"), ["✓ You played 0"]);
  await shows(phone.locator(".closes"), /^The round closes on \w+day,? \d+ \w+ at \d+:\d\d\.$/);
  await shows(phone.locator(".countdown"), [""]);
});

test("the form takes a fraction, and shows it again as one", async (t) => {
  const page = await room.open(t, `/organiser?new#token=${ORGANISER}`);
  await page.getByLabel("Two thirds of the mean").check();
  await page.getByLabel("Name", { exact: true }).fill("thirds");
  await page.getByText("More settings").click();
  assert.equal(await page.getByLabel("Factor").inputValue(), "2/3");
  await page.getByLabel("Factor").fill("1/3");
  await press(page, "Create the league");
  await ready(page, "Open round 1");
  const { factor, range, close } = await room.server.call("GET", "/v1/leagues/thirds");
  assert.deepEqual([factor, range, close], [1 / 3, "whole", "organiser"]);
});
