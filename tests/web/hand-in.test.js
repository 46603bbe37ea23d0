// Hosted play, with a real runner: a student hands in, and the organiser looks on.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { PHONE, SERVER_GONE, classroom, fitsItsWidth, press, saved, shows, upload } from "./support/browser.js";
import { ORGANISER } from "./support/server.js";

const room = classroom();
const CONSTANT =
  'import sys\nfor line in sys.stdin:\n    print("<b>hello</b>", file=sys.stderr)\n    print(20, flush=True)\n';

/** Node cannot make a zip, and the runner needs Python anyway. */
function zipOf(files) {
  const script = `
import json, sys, zipfile
with zipfile.ZipFile(sys.stdout.buffer, "w") as archive:
    for name, text in json.load(sys.stdin).items():
        archive.writestr(name, text)`;
  return execFileSync("python3", ["-c", script], { input: JSON.stringify(files) });
}

test("she chooses the file that is started, and a repeated import counts only what changed", async (t) => {
  await room.server.call("POST", "/v1/contests", { id: "files", play: "hosted" });
  const { link } = await room.server.call("POST", "/v1/contests/files/players", { name: "ada", student_id: "007" });
  const page = await room.open(t, link);
  const bot = "import gnumber\n\nif __name__ == '__main__':\n    gnumber.main(lambda history: 20)\n";
  await upload(page, "Choose a file or a zip…", "two.zip", zipOf({ "bot.py": bot, "mine.py": `${bot}# mine\n` }));
  await press(page, "Start mine.py");
  await shows(page.locator(".latest"), /Version 2, .* mine.py is started/);

  await page.goto(`/organiser?contest=files#token=${ORGANISER}`);
  const download = zipOf({ "007/bot.py": CONSTANT });
  for (const expected of [/1 new version, from 1 submission/, /0 new versions, from 1 submission.* 007: /]) {
    await upload(page, "Import a platform’s download…", "download.zip", download);
    await shows(page.getByRole("dialog"), expected);
    await press(page, "Close");
  }
  // The runner of the next test should not spend time on these.
  await page.close();
  await room.server.call("DELETE", "/v1/contests/files?confirm=files");
});

test("a student hands in, mends her bot and climbs the ladder; the organiser extends and downloads", async (t) => {
  const closes_at = "2999-01-01T00:00:00Z";
  await room.server.call("POST", "/v1/contests", {
    id: "cup",
    play: "hosted",
    heats: 2,
    closes_at,
    league: { rounds: 5, wildcard: 0, deadline_ms: 30_000 },
  });
  const { token } = await room.server.call("POST", "/v1/contests/cup/players", { name: "ada" });
  await room.server.call("POST", "/v1/contests/cup/players", { name: "bob", real_name: "Bob Berg" });
  // Her page stays open while the server is started again, with a runner.
  const home = await room.open(t, `/home#token=${token}`, { ...PHONE, expected: SERVER_GONE });
  await shows(home.locator(".runners"), /^No runner .* “gnumber runner”/);
  await upload(home, "Choose a file or a zip…", "bot.py", "print(undefined_name)\n");
  await shows(home.locator(".latest .badge"), ["checking"]);

  const board = await room.open(t, "/contests/cup");
  await shows(board.locator("main"), /No runner.*0 of 2 entrants on the ladder/);
  await board.close();

  await room.server.kill();
  room.server.flags = ["--runner"];
  await room.server.run();
  await shows(home.locator(".latest"), /^failed Version 1, bot.py. No version plays yet.*undefined_name/);
  await press(home, "Work it out");
  await shows(home.locator(".advice"), /no league on the ladder yet/);
  await press(home, "Type it in Python…");
  assert.equal(await home.getByLabel("Python code").inputValue(), "print(undefined_name)\n");
  await home.getByLabel("Python code").fill(CONSTANT);
  await press(home, "Hand in");
  await shows(home.locator(".latest"), /^ready Version 2, bot.py. Version 2 plays/);
  await shows(home.getByRole("link", { name: "Ladder" }), ["Ladder", "Ladder"]);
  await shows(home.locator(".own .big"), /^Rank 1 of 2/);
  await shows(home.locator(".advice"), /your latest 2 leagues on the ladder/);
  await shows((await room.open(t, "/contests/cup")).locator("main"), /ada.*1 of 2 entrants on the ladder/);
  await fitsItsWidth(home);
  await home.getByRole("button", { name: "Output" }).first().click();
  await shows(home.locator("dialog .output"), /^<b>hello<\/b>/);

  const desk = await room.open(t, `/organiser?contest=cup#token=${ORGANISER}`);
  await shows(desk.locator(".hand-in tbody td:nth-child(3)"), ["ready", "nothing"]);
  assert.doesNotMatch(await desk.locator(".hand-in").textContent(), /Berg/);
  await desk.locator(".hand-in").getByLabel("Show real names").check();
  await shows(desk.locator(".hand-in .student"), ["", "Bob Berg"]);
  await press(desk, "Closing time…");
  await desk.getByLabel("Hand-ins close at").fill("2999-01-20T12:00");
  await press(desk, "Save");
  await shows(desk.locator(".hand-in"), /The final starts by itself on Jan 20, 2999/);
  await shows(desk.locator(".log"), /set closes_at to Jan 20, 2999, 12:00/);
  await press(desk, "Extend: bob");
  await desk.getByLabel("May hand in until").fill("2999-02-01T12:00");
  await press(desk, "Save");
  await shows(desk.locator(".hand-in .notes").last(), /^Extended to Feb 1, 2999/);
  const zip = await saved(desk, desk.getByRole("button", { name: "All the code" }));
  assert.match(zip.bytes.toString("latin1"), /0-ada\/bot\.py/);
  await press(desk, "Start the final…");
  await shows(desk.getByRole("dialog").getByRole("listitem"), /^bob, who has until Feb 1, 2999/);
  assert.equal((await room.server.call("GET", "/v1/contests/cup")).state, "waiting");
  await press(desk, "End the extensions and start");
  await shows(home.locator(".own"), /2 of 2 heats played.*Hand-ins are closed/);
});
