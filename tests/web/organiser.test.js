import assert from "node:assert/strict";
import { test } from "node:test";
import { classroom, press, saved, shows, upload } from "./support/browser.js";
import { ORGANISER, until } from "./support/server.js";

const room = classroom();
const organiser = (t, query, options) => room.open(t, `/organiser${query}#token=${ORGANISER}`, options);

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
  const page = await organiser(t, "", { expected: /400/ });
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
  const { route, tokens } = await room.server.table("life-1", [], { entry: "code" });
  for (const name of ["ada", "bob"]) tokens.push((await room.server.call("POST", `${route}/players`, { name })).token);
  const page = await organiser(t, "?league=life-1");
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
  await shows(page.locator(".create h2"), ["Run life-1 again"]);
  assert.equal(await page.getByRole("textbox", { name: "Pace" }).inputValue(), "0.25");
  await page.getByText("Quick bot league").click();
  await press(page, "Create the league");
  await shows(page.locator(".controls h2"), ["life-2"]);
  const { pace_ms, entry, seats } = await room.server.call("GET", "/v1/leagues/life-2");
  assert.deepEqual({ pace_ms, entry, seats }, { pace_ms: 100, entry: "code", seats: 6 });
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

test("a refusal names the field on the screen, in its own unit", async (t) => {
  const page = await organiser(t, "", { expected: /400/ });
  const refuses = async (label, wrong, right, message) => {
    const box = page.getByLabel(label, { exact: true });
    const type = (text) => box.evaluate((element, value) => (element.value = value), text);
    await type(wrong);
    await press(page, "Create the league");
    await shows(page.locator("form").getByRole("alert"), message);
    assert(await box.isVisible());
    await type(right);
  };
  await page.getByLabel("Name", { exact: true }).fill("refused");
  await refuses("Deadline, in seconds", "0", "1", /^“Deadline, in seconds” must be from 0.001 to \d+, not 0.$/);
  await refuses("Pace, in seconds", "-1", "0", /^“Pace, in seconds”: -1 is not a number of 0 or more/);
  await refuses(
    "Start at this many players",
    "501",
    "",
    /^“Start at this many players” must be at most “Most players”/,
  );
});

test("the timing form follows changes from elsewhere, and sends only what was typed", async (t) => {
  const route = await room.server.league("timed", { pace_ms: 1000, deadline_ms: 2000 });
  const page = await organiser(t, "?league=timed");
  const [pace, deadline] = ["Pace", "Deadline"].map((name) => page.getByRole("textbox", { name }));
  const status = page.locator(".timing").getByRole("status");
  const paceShows = (text) => until(`a pace of ${text}`, async () => (await pace.inputValue()) === text);
  await paceShows("1");
  await deadline.fill("3");
  await press(page, "Change timing");
  await shows(status, ["✓ Changed"]);
  await room.server.call("PATCH", route, { pace_ms: 500 });
  await paceShows("0.5");
  await shows(status, [""]);

  await deadline.fill("4");
  await shows(status, ["Not sent yet"]);
  await room.server.call("PATCH", route, { pace_ms: 700 });
  await paceShows("0.7");
  const [request] = await Promise.all([
    page.waitForRequest((r) => r.method() === "PATCH"),
    press(page, "Change timing"),
  ]);
  assert.deepEqual(request.postDataJSON(), { deadline_ms: 4000 });
});

test("a dead server is not shown as running, and its return ends the error", async (t) => {
  const { play } = await room.server.table("outage", ["ada", "bob"]);
  await play();
  const page = await organiser(t, "?league=outage", { expected: /ERR_|WebSocket/ });
  await shows(page.locator(".controls .badge"), ["running"]);
  await room.server.kill();
  await shows(page.locator(".controls .badge"), ["offline"]);
  await shows(page.locator(".sidebar .badge"), []);
  assert.doesNotMatch(await page.locator(".players").innerText(), /online|offline/);
  await press(page, "Pause");
  const alert = page.locator(".controls").getByRole("alert");
  await shows(alert, /does not answer/);
  await room.server.run();
  await shows(alert, /is back/);
  await press(alert, "Try again");
  await shows(page.locator(".controls .badge"), ["paused"]);
});

test("a long list of leagues is paged, and any of them opens by name", async (t) => {
  for (let number = 1; number <= 30; number += 1) await room.server.league(`many-${number}`);
  const page = await organiser(t, "");
  const names = page.locator(".sidebar h3:text-is('Leagues') + ul li");
  await shows(names.first(), /^many-30 /);
  assert.equal(await names.count(), 25);
  await press(page, "Older");
  await shows(names.first(), /^many-5 /);
  await page.getByLabel("Open a league by name").fill("Many-17");
  await page.keyboard.press("Enter");
  await shows(page.locator(".controls h2"), ["many-17"]);
});

test("playing on says what it did, also when nobody has answered", async (t) => {
  const { play, submit } = await room.server.table("held", ["ada", "bob", "eve"], { deadline_ms: 1 });
  await play();
  const page = await organiser(t, "?league=held");
  await press(page, "Play on without the missing");
  await shows(page.locator(".notice.note"), /^Nobody has answered round 1 .* After the first number/);
  await submit(0, 1, 10);
  await shows(page.locator(".notice.note"), ["Played on Round 1 has closed."]);
});

test("an assistant is not offered what she cannot do, is named in the log, and can be revoked", async (t) => {
  await room.server.table("helped", ["ada", "bob"]);
  const teacher = await room.open(t, `/organiser#token=${ORGANISER}`);
  await press(teacher, "Assistants");
  await teacher.getByLabel("The assistant’s name").fill("Zoë / TA");
  await press(teacher, "Add an assistant");
  await teacher.getByText("Show on this screen").click();
  const link = await teacher.locator("dialog dd").first().innerText();
  await press(teacher, "Close");

  const assistant = await room.open(t, link, { expected: /401/ });
  await assistant.getByRole("link", { name: "helped" }).click();
  await press(assistant, "Start");
  await shows(assistant.locator(".log tbody tr").first(), /start.*by the assistant "Zoë \/ TA"/i);
  assert.equal(await assistant.getByRole("button", { name: /Delete|Assistants/ }).count(), 0);

  await press(teacher, "Revoke: Zoë / TA");
  await press(teacher.getByRole("dialog"), "Revoke");
  await assistant.getByRole("heading", { name: "Sign in" }).waitFor();
});

test("a damaged league is named, with what is wrong", async (t) => {
  const page = await organiser(t, "", { expected: /404/ });
  const message = 'The league "broken" is damaged: round 4 is missing.';
  const list = { leagues: [], more: false, damaged: [{ id: "broken", problem: message }] };
  await page.route(/v1\/leagues\?/, (route) => route.fulfill({ json: list }));
  const refusal = { type: "error", code: "unavailable", message, retry: false };
  await page.routeWebSocket(/broken/, (socket) => socket.send(JSON.stringify(refusal)));
  await page.reload();
  await page.getByRole("link", { name: "broken damaged" }).click();
  await shows(page.locator(".controls .problem"), [message]);
  await page.getByRole("button", { name: "Delete…" }).waitFor();
});
