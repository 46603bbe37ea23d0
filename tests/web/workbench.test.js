// A student improves her bot from her page, with a real runner: she tries it, sees why, compares and goes back.
import assert from "node:assert/strict";
import { test } from "node:test";
import { missedRounds } from "../../server/web/lib/misses.js";
import { lineOfError } from "../../server/web/lib/traceback.js";
import { PHONE, classroom, fitsItsWidth, newTab, press, shows, upload } from "./support/browser.js";
import { ORGANISER, until } from "./support/server.js";

const room = classroom("--runner");

/** Its function begins in line 4. */
function bot(...lines) {
  return `import gnumber\n\ndef choose(history):\n    ${lines.join("\n    ")}\n\ngnumber.main(choose)\n`;
}

/** Her only opponent plays 50, so she wins every round with 20, and none with 90. */
async function student(t, id, device) {
  const league = { rounds: 10, wildcard: 0, bots: ["constant:value=50"] };
  await room.server.call("POST", "/v1/contests", { id, play: "hosted", heats: 1, group_size: 1, min_seats: 0, league });
  const { link } = await room.server.call("POST", `/v1/contests/${id}/players`, { name: "ada" });
  await until("a runner", async () => (await room.server.call("GET", "/v1/runners")).runners);
  return room.open(t, link, device);
}

async function handIn(page, code, expected) {
  await upload(page, "Choose a file or a zip…", "bot.py", code);
  await shows(page.locator(".latest"), expected);
}

test("a try points at the line of her error, then shows her score, output and replay, and makes no version", async (t) => {
  const page = await student(t, "tries");
  await handIn(page, bot("return 90"), /^ready Version 1/);
  await press(page, "Type it in Python…");
  const box = page.getByLabel("Python code");
  await box.fill(bot("x = 1", "return x +"));
  await press(page, "Try");
  await shows(page.locator(".try"), /^This code does not work yet.*SyntaxError/);
  await shows(page.locator(".at-fault"), ["5"]);
  await page.keyboard.type(" 1");
  assert.match(await box.inputValue(), /return x \+ 1\n/);

  await box.fill(
    bot("print('<b>in', history.round)", "if history.round == 7: typo", "return 20 if history.round < 9 else 90"),
  );
  await page.keyboard.press("Control+Enter");
  await shows(page.locator(".first-league"), /^It scored 7 points in 10 rounds.* Version 1 scored 0 in its place/);
  await shows(page.locator(".at-fault"), ["5"]);
  await shows(page.locator(".try .output"), /^<b>in 1 <b>in 2/);
  await shows(page.locator(".try"), /This code has a mean of 7.00 points and version 1 has 0.00/);

  const address = await page.getByRole("dialog").getByRole("link", { name: "Replay" }).getAttribute("href");
  const replay = await newTab(page, address);
  await shows(replay.locator(".printed"), /^An error cost it this round. <b>in 7 .*NameError/);
  await press(replay.getByRole("group", { name: "Narrowest misses" }), "Round 9");
  await shows(replay.locator(".printed"), ["<b>in 9"]);
  await shows(replay.locator(".own-rounds .own"), / 90 46.7 0$/);
  await shows((await room.open(t, address)).locator("main h2"), ["This try is private"]);
  assert.equal((await room.server.call("GET", "/v1/contests/tries/players/0/hand-ins")).versions.length, 1);
});

test("she compares two versions and goes back, and only she and the organiser see a league's output", async (t) => {
  const page = await student(t, "versions", PHONE);
  await handIn(page, bot("print('mine', history.round)", "return 20"), /^ready Version 1/);
  await handIn(page, bot("return 90"), /^ready Version 2/);
  await handIn(page, bot("if history.round == 1: return 20"), /^failed .* Version 2 plays. It skipped 9 of the 10/);
  await press(page, "Compare two…");
  await press(page.getByRole("dialog"), "Compare");
  await shows(page.locator(".verdict"), /^Version 2 is worse than version 1, by 10.0 points a league/);
  await fitsItsWidth(page);
  await press(page, "Close");
  await press(page, "Go back to version 1");
  await press(page, "Hand it in again");
  await shows(page.locator(".latest"), /^ready Version 4, bot.py. Version 4 plays/);

  await shows(page.locator('tr:has(a) [data-label="Version"]'), ["4"]);
  const named = `${await page.getByRole("link", { name: "Ladder" }).getAttribute("href")}&round=3`;
  await page.goto(named.replace("entrant=0&", ""));
  await shows(page.locator(".printed"), ["mine 3"]);
  await fitsItsWidth(page);
  const other = await room.open(t, named);
  await shows(other.locator(".round-numbers h2"), ["Round 3"]);
  assert.equal(await other.locator(".own-rounds").count(), 0);
  await other.goto(`/organiser#token=${ORGANISER}`);
  await other.getByRole("link", { name: "versions waiting" }).waitFor();
  await other.goto(named);
  await shows(other.locator(".printed"), ["mine 3"]);
});

test("a miss is the factor by which her number had to change, so a spike is not narrow", () => {
  const round = (round, g, own, other, winner) => ({ round, g, numbers: [own, other], winners: [winner] });
  const results = [
    round(1, 0.01, [0.05], [0.011], 1),
    round(2, 30, [40], [21], 1),
    round(3, 30, [30], [50], 0),
    round(4, 30, null, [50], 1),
    round(5, 30, [99, 33], [30, 1], 1),
    round(6, 7, [0.0001], [0.0003], 1),
  ];
  assert.deepEqual(missedRounds(results, 0), [2, 5, 6, 1]);
});

test("the line of an error is her innermost one, in the first traceback", () => {
  const frames = (...all) => all.map(([file, line]) => `  File "${file}", line ${line}, in f\n    x\n`).join("");
  const first = frames(["/bot/bot.py", 9], ["/bot/bot.py", 4], ["/lib/robot.py", 70]);
  assert.equal(lineOfError(`  a note\nTraceback\n${first}KeyError\n${frames(["bot.py", 2])}`, "bot.py"), 4);
  assert.equal(lineOfError(frames(["other.py", 2]), "bot.py"), null);
});
