// What every page shares: a request that hangs, a refused field, and signing out in another tab.
import assert from "node:assert/strict";
import { test } from "node:test";
import { classroom, press, shows } from "./support/browser.js";
import { ORGANISER } from "./support/server.js";

const room = classroom();
const organiser = (t, query, options) => room.open(t, `/organiser${query}#token=${ORGANISER}`, options);

test("a request that hangs says that it is sending, is given up, and can be tried again", async (t) => {
  await room.server.table("hangs", ["ada", "bob"]);
  const page = await organiser(t, "?league=hangs");
  await page.clock.install();
  await page.route("**/start", () => {}, { times: 1 });
  await press(page, "Start");
  const alert = page.locator(".controls").getByRole("alert");
  await shows(alert, ["Sending…"]);
  await page.clock.fastForward(10_000);
  await shows(alert, /did not answer in time/);
  await press(alert, "Try again");
  await shows(page.locator(".controls .badge"), ["running"]);
  await shows(alert, [""]);
});

test("after Sign out, a second tab shows nothing that the token opened", async (t) => {
  const route = await room.server.league("private");
  await fetch(`${room.server.url}${route}/roster`, {
    method: "POST",
    headers: { authorization: `Bearer ${ORGANISER}` },
    body: "student id,name\n007,Ada Lovelace\n",
  });
  const first = await organiser(t, "?league=private");
  await first.getByRole("button", { name: "Sign out" }).waitFor();
  const second = await first.context().newPage();
  await second.goto("/organiser?league=private");
  await second.getByLabel("Show real names").check();
  await shows(second.locator(".players"), /Lovelace/);
  await press(first, "Sign out");
  await second.getByRole("heading", { name: "Sign in" }).waitFor();
  assert.doesNotMatch(await second.content(), /Lovelace/);
});
