// The debrief, on a projector and on a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, PROJECTOR, classroom, press, saved, shows } from "./support/browser.js";
import { unreadable } from "./support/layout.js";
import { until } from "./support/server.js";

const room = classroom();
const WORDS = ".screen :is(h2, h3, p, li)";
const LABELS = ".screen text:not(.on-dot)";

test("a teacher steps through a class by hand, and reveals the marks", async (t) => {
  const { play } = await room.server.table("by-hand", ["ada", "<b>bo</b>", "cy", "di"], { rounds: 2 });
  await play([20, 50, 31, 19], [10, 18, 12, 4]);
  const page = await room.open(t, "/leagues/by-hand/debrief");
  await shows(page.locator(".sentence"), ["The mean of 4 numbers was 30, so G was 18.5, and di came nearest."]);
  const bar = await page.locator("rect").first().boundingBox();
  assert(bar.height > 100, "a style of another page has flattened the bars");

  await press(page, "Hide the marks");
  await page.reload();
  await shows(page.locator(".screen h2"), ["Round 1"]);
  assert.equal(await page.locator(".marks:visible").count(), 0);
  await page.keyboard.press("m");
  await shows(page.locator("p.marks"), /1 step to 30.9 \(25%\)/);

  for (const title of ["Round by round", "Did the two-stage model hold?", "Did the two-stage model hold?"]) {
    await page.keyboard.press("ArrowRight");
    await shows(page.locator(".screen h2"), [title]);
  }
  await shows(page.locator(".note"), /<b>bo<\/b>/);
  assert.match(String((await saved(page, page.getByRole("link", { name: "Report" }))).bytes), /&lt;b&gt;bo/);

  await page.goto("/leagues/by-hand/players/1");
  await shows(page.locator(".advice p"), /above it in 2 rounds[^]*Next: /);
});

test("no words of a bots' league overlap or are cut off", async (t) => {
  // The server's own bots and wildcards draw at random, so these bots follow a fixed sequence.
  const route = await room.server.league("bots", { rounds: 60 });
  for (let seat = 0; seat < 11; seat++) {
    const noise = (round) => 1 + 0.3 * Math.sin(seat * 7 + round * round);
    const spikes = (round) => seat >= 9 && (round * round + seat) % 5 === 0;
    const guess = (g, round) => (spikes(round) ? 99 : Math.min(99, (g + 1) * 0.618 ** (seat % 3) * noise(round)));
    await room.server.bot({ league: "bots", name: `amber-heron-${seat}` }, guess);
  }
  await room.server.call("POST", `${route}/start`);
  await until("the league to end", async () => (await room.server.call("GET", route)).state === "finished");
  for (const device of [PROJECTOR, PHONE]) {
    const page = await room.open(t, "/leagues/bots/debrief", device);
    for (let screen = 1; screen <= 6; screen++) {
      await shows(page.locator("nav.steps .hint"), [`${screen} of 6`]);
      // SVG text has no box to be cut off by, though the browser reports one.
      const labels = (await page.evaluate(unreadable, `${WORDS}, ${LABELS}`)).filter(
        (fault) => !/cut off$/.test(fault),
      );
      const faults = [...labels, ...(await page.evaluate(unreadable, WORDS))];
      assert.deepEqual(faults, [], `screen ${screen}, ${device.viewport.width} wide`);
      await page.keyboard.press("ArrowRight");
    }
  }
});
