import assert from "node:assert/strict";
import { test } from "node:test";
import { classroom, press, saved, shows, upload } from "./support/browser.js";
import { ORGANISER, until } from "./support/server.js";

const room = classroom();
const desk = (t, query, options) => room.open(t, `/organiser${query}#token=${ORGANISER}`, options);

test("a wrong token is refused, the right one is remembered, and signing out forgets it", async (t) => {
  const page = await room.open(t, "/organiser", { expected: /401/ });
  await page.getByLabel("token").fill("a-guess");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("alert"), /token/);
  await page.getByLabel("token").fill(ORGANISER);
  await page.keyboard.press("Enter");
  await shows(page.locator(".sidebar"), /main/);
  await page.reload();
  await press(page, "Sign out");
  await shows(page.locator("main h2"), ["Sign in"]);
  assert.equal(await page.evaluate(() => localStorage.length), 0);
});

test("a TOML file fills the form, and what is wrong is said without losing the rest", async (t) => {
  const page = await desk(t, "", { expected: /400/ });
  await page.getByRole("radio", { checked: true }).waitFor();
  await upload(page, "Open a TOML file", "league.toml", 'id = "filed"\nrouns = 7\n');
  await shows(page.getByRole("alert"), /rounds/);
  await upload(
    page,
    "Open a TOML file",
    "league.toml",
    '\ufeffid = "filed"\r\nrounds = 7\r\nnumbers = 2\r\npace_ms = 250\r\nbots = ["random"]\r\n',
  );
  await until("the form", async () => (await page.getByRole("textbox", { name: "Rounds" }).inputValue()) === "7");
  await page.getByRole("textbox", { name: "Rounds" }).fill("1,700");
  await press(page, "Create the league");
  await shows(page.getByRole("alert"), /without the comma/);
  await page.getByRole("textbox", { name: "Rounds" }).fill("1700");
  await press(page, "Create the league");
  await shows(page.locator(".controls h2"), ["filed"]);
  const { rounds, numbers, pace_ms, seats } = await room.server.call("GET", "/v1/leagues/filed");
  assert.deepEqual({ rounds, numbers, pace_ms, seats }, { rounds: 1700, numbers: 2, pace_ms: 250, seats: 1 });
});

test("a league is started, paused, retimed, stopped, run again and deleted", async (t) => {
  const { route, tokens } = await room.server.table("life-1", ["ada", "bob"]);
  const page = await desk(t, "?league=life-1");
  const becomes = (state) => shows(page.locator(".controls .badge"), [state]);
  await press(page, "Start");
  await press(page, "Pause");
  await becomes("paused");
  await page.getByRole("textbox", { name: "Pace" }).fill("0,25");
  await press(page, "Change timing");
  await until("the new pace", async () => (await room.server.call("GET", route)).pace_ms === 250);
  await press(page, "Resume");
  await press(page, "Stop…");
  await press(page, "Stop the league");
  await becomes("finished");
  await shows(page.locator(".log"), /stop/i);

  await press(page, "Run again…");
  await press(page.getByRole("dialog"), "Create");
  await shows(page.locator(".controls h2"), ["life-2"]);
  assert.equal((await room.server.call("POST", "/v1/leagues/life-2/players", { token: tokens[1] }, null)).name, "bob");

  await press(page, "Grades over several leagues…");
  await page.getByRole("dialog").getByLabel("life-1").check();
  const grades = await saved(page, page.getByRole("button", { name: "Download" }));
  assert.match(String(grades.bytes), /life-1[^]*life-2/);

  await press(page, "Delete…");
  await page.getByLabel("Type its name").fill("life-1");
  await press(page, "Delete for good");
  await shows(page.getByRole("dialog").getByRole("alert"), ["Type life-2 to delete it."]);
  await page.getByLabel("Type its name").fill("life-2");
  await press(page, "Delete for good");
  await shows(page.locator(".create h2"), ["New league"]);
  await assert.rejects(room.server.call("GET", "/v1/leagues/life-2"));
});

test("players are added, renamed, given a new token and removed", async (t) => {
  const { route, tokens } = await room.server.table("people", ["rude", "bob"]);
  const page = await desk(t, "?league=people", { expected: /400|409/ });
  const dialog = page.getByRole("dialog");
  const shownToken = async () => {
    await dialog.getByText("Show on this screen").click();
    const token = await dialog.locator("dd").nth(2).innerText();
    await press(dialog, "Close");
    return token;
  };
  const nameOf = async (token) => (await room.server.call("POST", `${route}/players`, { token }, null)).name;

  await press(page, "Rename: rude");
  await page.getByLabel("New name").fill("BOB");
  await page.keyboard.press("Enter");
  await shows(dialog.getByRole("alert"), /bob/i);
  await page.getByLabel("New name").fill("polite");
  await page.keyboard.press("Enter");

  await press(page, "New token: polite");
  await press(dialog, "Make a new token");
  assert.equal(await nameOf(await shownToken()), "polite");
  await assert.rejects(nameOf(tokens[0]));

  await press(page, "Add a player…");
  await page.getByLabel("Display name").fill("late");
  await page.keyboard.press("Enter");
  assert.equal(await nameOf(await shownToken()), "late");

  await press(page, "Remove: bob");
  await press(dialog, "Remove");
  await shows(page.locator(".players tr", { hasText: "bob" }), /removed/);

  await upload(page, "Import a class list", "class.csv", "student id,name\n1,Eve\n1,Mallory\n");
  await shows(page.locator(".players").getByRole("alert"), /3/);
  await shows(page.locator(".players bdi"), ["polite", "bob", "late"]);
});
