// The debrief, on a projector and on a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, PROJECTOR, classroom, press, saved, shows, upload } from "./support/browser.js";
import { unreadable } from "./support/layout.js";
import { until } from "./support/server.js";

const room = classroom();
const WORDS = ".screen :is(h2, h3, p, li, th, td)";
const LABELS = ".screen text:not(.on-dot)";

test("a teacher steps through a class by hand, and reveals the marks", async (t) => {
  const { play } = await room.server.table("by-hand", ["ada", "<b>bo</b>", "cy", "di"], { rounds: 2 });
  await play([20, 50, 31, 19], [10, 18, 12, 4]);
  const page = await room.open(t, "/leagues/by-hand/debrief");
  await shows(page.locator(".sentence"), ["The mean of 4 numbers was 30, so G was 18.5. Nearest was 19, from di."]);
  const bar = await page.locator("rect").first().boundingBox();
  assert(bar.height > 100, "a style of another page has flattened the bars");

  await press(page, "Hide the marks");
  await page.reload();
  await shows(page.locator(".screen h2"), ["Round 1"]);
  assert.equal(await page.locator(".marks:visible").count(), 0);
  await page.keyboard.press("m");
  await shows(page.locator(".marks li"), /1 step, near 30.9: 25%/);

  for (const title of ["Round 1 beside published experiments", "Round by round", "Round by round"]) {
    await page.keyboard.press("ArrowRight");
    await shows(page.locator(".screen h2"), [title]);
  }
  assert.match(String((await saved(page, page.getByRole("link", { name: "Report" }))).bytes), /&lt;b&gt;bo/);

  await page.goto("/leagues/by-hand/players/1");
  await shows(page.locator(".advice p"), /above it in 2 rounds[^]*Next: /);
});

test("a teacher picks the columns of her own table, and gets its debrief and its replay", async (t) => {
  const table = "who,age,first,second\nada,19,0,10\n<b>bo</b>,22,20,9\ncy,20,100,?\n";
  const page = await room.open(t, "/replay", { expected: /400/ });
  const pickColumns = async () => {
    await upload(page, "Choose a file", "week 1.csv", table);
    await shows(page.getByRole("dialog").getByRole("alert"), /Several columns hold numbers/);
    await page.getByLabel(/^Answers(?! in)/).selectOption("3");
    await shows(page.locator(".file-notes"), /Read 3 answers from column 3/);
    await page.getByLabel("Later rounds").selectOption("4");
    await shows(page.locator(".file-notes"), /Left out 1 answer .* row 4 in column 4 \("\?"\)/);
    await page.getByLabel("Names").selectOption("1");
    await page.getByLabel("Factor").fill("1/2");
    await page.getByLabel("Factor").blur();
    await shows(page.locator(".file-notes"), /has the names(?![^]*No factor)/);
  };
  await pickColumns();
  await press(page, "Show the debrief");
  await shows(page.locator(".sentence"), /G was 20\. Nearest was 20, from <b>bo<\/b>\./);
  const report = await saved(page, page.getByRole("button", { name: "Report" }));
  assert.equal(report.name, "week 1-debrief.html");
  assert.match(String(report.bytes), /Left out 1 answer/);

  await page.getByRole("link", { name: "Open another file" }).click();
  await pickColumns();
  await press(page, "Watch the replay");
  await page.getByRole("slider").press("End");
  await shows(page.locator(".progress strong"), ["Round 2 of 2"]);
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
  for (const device of [PROJECTOR, PHONE, { ...PROJECTOR, locale: "zh-CN" }, { ...PHONE, locale: "zh-CN" }]) {
    const page = await room.open(t, "/leagues/bots/debrief", device);
    for (let screen = 1; screen <= 7; screen++) {
      await shows(page.locator("nav.steps .hint"), new RegExp(`${screen}\\D+7`));
      if (device.locale) await shows(page.locator(".screen .sentence"), /。$/);
      // SVG text has no box to be cut off by, though the browser reports one.
      const labels = (await page.evaluate(unreadable, `${WORDS}, ${LABELS}`)).filter(
        (fault) => !/cut off$/.test(fault),
      );
      const faults = [...labels, ...(await page.evaluate(unreadable, WORDS))];
      assert.deepEqual(faults, [], `screen ${screen}, ${device.viewport.width} wide, ${device.locale ?? "en"}`);
      await page.keyboard.press("ArrowRight");
    }
  }
});
