import assert from "node:assert/strict";
import { test } from "node:test";
import { classroom, press, shows, upload } from "./support/browser.js";

const room = classroom();

/** ada wins the first round, and bob the other two. */
async function finished(id, settings) {
  const { route, play } = await room.server.table(id, ["ada", "bob", "cy"], { rounds: 3, ...settings });
  await play([10, 20, 30], [10, 5, 15], [24, 10, 41]);
  return route;
}

async function expectRound(page, round, g, scores) {
  await shows(page.locator(".progress strong"), [`Round ${round} of 3`]);
  await shows(page.locator(".figure"), [`G = ${g}`]);
  await shows(page.locator(".score span:first-child"), scores);
}

test("a finished board offers the replay, which plays to the end at the chosen speed", async (t) => {
  await finished("offered");
  const page = await room.open(t, "/leagues/offered");
  await page.getByRole("link", { name: "Watch the replay" }).click();
  await page.getByLabel("Speed").selectOption("1000");
  await expectRound(page, 3, 15.45, ["2", "1", "0"]);
  await page.getByRole("button", { name: "Play" }).waitFor();
});

test("a link opens a round, and the slider moves both ways and keeps the link up to date", async (t) => {
  await finished("linked", { scoring: "classic" });
  const page = await room.open(t, "/leagues/linked/replay?round=2");
  await expectRound(page, 2, 6.18, ["3", "3", "−4"]);
  await page.getByRole("slider").press("ArrowLeft");
  await expectRound(page, 1, 12.36, ["3", "0", "−2"]);
  await page.waitForURL(/round=1$/);
  await page.getByRole("slider").press("End");
  await press(page, "Previous round");
  await expectRound(page, 2, 6.18, ["3", "3", "−4"]);
  assert.match(await page.getByRole("link", { name: "Link to this round" }).getAttribute("href"), /replay\?round=2$/);
});

test("both kinds of record file are replayed, and a ragged one gets its line number", async (t) => {
  const route = await finished("filed");
  const exported = async (format) => (await fetch(`${room.server.url}${route}/export?format=${format}`)).text();
  const page = await room.open(t, "/replay", { expected: /400/ });
  const table = await exported("classic");

  await upload(page, "Choose a file", "cut.txt", table.trimEnd().replace(/\t[^\t]*$/, ""));
  await shows(page.getByRole("alert"), /line 4/i);
  const asExcelSavesIt = Buffer.from(`\ufeff${table.replace(/\r?\n/g, "\r\n")}`, "utf16le");
  await upload(page, "Choose a file", "match.txt", asExcelSavesIt);
  await page.getByRole("slider").press("End");
  await expectRound(page, 3, 15.45, ["6", "3", "−6"]);
  await shows(page.locator(".notice"), /^Rescored .* classic scoring/);

  await page.getByRole("link", { name: "Open another file" }).click();
  await upload(page, "Choose a file", "filed.jsonl", await exported("jsonl"));
  await page.getByRole("slider").press("End");
  await expectRound(page, 3, 15.45, ["2", "1", "0"]);
  await shows(page.locator(".rankings bdi"), ["bob", "ada", "cy"]);
});

test("at each round, the replay has the ranks that the server had then, and no player who came later", async (t) => {
  const { route, play } = await room.server.table("joiners", ["ada", "bob", "cy"], { rounds: 9, scoring: "classic" });
  const then = [];
  const note = async () =>
    then.push((await room.server.call("GET", `${route}/rankings`)).rankings.map(({ rank, name }) => `${rank} ${name}`));
  for (const numbers of [
    [10, 20, 30],
    [20, 10, 30],
  ])
    await play(numbers).then(note);
  const { token } = await room.server.call("POST", `${route}/players`, { name: "di" }, null);
  await room.server.call("POST", `${route}/submissions`, { round: 3, numbers: [20] }, token);
  await play([10, 20, 30]).then(note);
  await room.server.call("POST", `${route}/players`, { name: "ed" }, null);
  await room.server.call("POST", `${route}/pause`);

  const record = await (await fetch(`${room.server.url}${route}/export?format=jsonl`)).text();
  const [live, file] = [await room.open(t, "/leagues/joiners/replay?round=1"), await room.open(t, "/replay")];
  await upload(file, "Choose a file", "joiners.jsonl", record);
  for (const page of [live, file]) {
    for (const round of [2, 3, 1]) {
      await page.getByLabel("Go to round").fill(String(round));
      await shows(page.locator(".progress strong"), [`Round ${round} of 9`]);
      await shows(
        page.locator(".rankings :is(.rank, bdi)"),
        then[round - 1].flatMap((row) => row.split(" ")),
      );
    }
  }
  await shows(live.locator(".notice"), /^Not finished The league was paused .* ends at round 3/);
});

test("the replay shows no round of a new league that has taken the name", async (t) => {
  const route = await finished("reused");
  const page = await room.open(t, "/leagues/reused/replay?round=1");
  await expectRound(page, 1, 12.36, ["1", "0", "0"]);
  await room.server.call("DELETE", `${route}?confirm=reused`);
  await finished("reused");
  await press(page, "Next round");
  await shows(page.locator(".warning"), /another has its name/);
  await shows(page.locator(".round-numbers h2"), ["Round 1"]);
});
