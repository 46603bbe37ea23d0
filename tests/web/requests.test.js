// What every page shares: a request that hangs.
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
