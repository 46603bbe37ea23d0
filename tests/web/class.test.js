// A lesson from an empty server to the grades, done as the teacher and the students would.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, classroom, fitsItsWidth, press, saved, shows, upload } from "./support/browser.js";
import { ORGANISER } from "./support/server.js";

const room = classroom();
const CLASS_LIST =
  "Student ID;Name;Display name\r\n00123;王小明;ming\r\n00124;Ada Lovelace;ada\r\n00125;Grace Hopper;grace\r\nTotal;3\r\n";

test("a class goes from an empty server to the downloaded grades", async (t) => {
  const teacher = await room.open(t, `/organiser#token=${ORGANISER}`);
  await teacher.getByText("Graded league").click();
  assert(!teacher.url().includes(ORGANISER));
  await teacher.getByLabel("Name", { exact: true }).fill("week-1");
  await teacher.getByRole("textbox", { name: "Rounds" }).fill("3");
  await teacher.getByRole("textbox", { name: "Deadline" }).fill("600");
  await teacher.getByRole("textbox", { name: "Pace" }).fill("0");
  await teacher.getByRole("textbox", { name: "Wildcard" }).fill("0");
  await teacher.getByRole("textbox", { name: "Built-in bots" }).fill("");
  await press(teacher, "Create the league");

  await press(teacher, "Import a class list…");
  await upload(teacher, "Choose a file", "class.csv", CLASS_LIST);
  await press(teacher, "Seat 3 students");
  await shows(teacher.getByRole("dialog").getByRole("heading"), ["3 tokens to hand out"]);
  await teacher.getByText('Skipped as not students: row 5 ("Total 3").').waitFor();
  await teacher.keyboard.press("Escape");
  await press(teacher, "Show the new tokens again");
  const tokens = await saved(teacher, teacher.getByRole("button", { name: "Save as CSV" }));
  const [ming, ada, grace] = String(tokens.bytes)
    .trim()
    .split("\r\n")
    .slice(1)
    .map((line) => line.split(","));
  assert.deepEqual(ming.slice(0, 3), ["ming", "王小明", '"=""00123"""']);
  await teacher.keyboard.press("Escape");

  const [projector] = await Promise.all([
    teacher.context().waitForEvent("page"),
    teacher.getByRole("link", { name: "Open the board" }).click(),
  ]);
  await shows(projector.locator(".address"), [`127.0.0.1:${room.server.httpPort}`]);
  await shows(projector.locator(".arrivals h2"), ["0 of 3 players connected"]);
  await projector.waitForFunction(() => document.querySelector(".qr").naturalWidth > 0);

  await room.server.bot({ league: "week-1", token: ada[3] }, () => 30);
  await room.server.bot({ league: "week-1", token: grace[3] }, () => 20);
  const phone = await room.open(t, ming[4], PHONE);
  await phone.getByRole("link", { name: "Play by hand" }).click();
  await shows(phone.locator(".turn"), /Waiting for the start/);
  await shows(projector.locator(".arrivals h2"), ["3 players connected"]);
  await press(projector, "Start");

  const play = async (round, text) => {
    await shows(phone.locator(".turn h2"), [`Round ${round} of 3`]);
    await phone.getByLabel("Your number").fill(text);
    await press(phone, "Send");
  };
  await shows(projector.locator(".attendance"), /^Waiting for ming$/);
  await shows(phone.getByRole("timer"), /^(10:00|\d:\d\d)$/);
  await play(1, "10");
  await shows(phone.locator(".own-outcome"), ["★ You won with 10: +1"]);
  await shows(projector.locator(".figure"), ["G = 12.36"]);
  await phone.reload();
  await play(2, "12,5");
  await shows(projector.locator(".outcome"), ["★ ming wins with 12.5"]);
  await play(3, "99");
  await shows(phone.locator(".me"), ["ming rank 1 of 3 · 2 points"]);
  await shows(phone.locator(".turn h2"), ["Finished"]);
  await fitsItsWidth(phone);

  await shows(projector.locator(".verdict"), /^ming wins with 2 points/);
  await shows(projector.locator(".rankings bdi"), ["ming", "ada", "grace"]);
  assert.doesNotMatch(await projector.content(), /王小明|Lovelace|00123/);

  const grades = await saved(teacher, teacher.getByRole("button", { name: "Grade sheet as CSV" }));
  assert.equal(grades.name, "week-1-grades.csv");
  const lines = String(grades.bytes).trim().split("\n");
  assert.equal(lines.length, 4);
  assert.match(
    lines.find((line) => line.includes("王小明")),
    /00123/,
  );
  const record = await saved(teacher, teacher.getByRole("button", { name: "JSON Lines" }));
  assert.equal(String(record.bytes).match(/"type":"result"/g).length, 3);
});
