// The organiser's list of players, and the tokens that it hands out.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, classroom, press, saved, shows, slips } from "./support/browser.js";
import { ORGANISER } from "./support/server.js";

const room = classroom();
const organiser = (t, id, options) => room.open(t, `/organiser?league=${id}#token=${ORGANISER}`, options);
const nameOf = async (route, token) => (await room.server.call("POST", `${route}/players`, { token }, null)).name;

test("players are added, renamed, given a new token, removed and restored", async (t) => {
  const { route, tokens } = await room.server.table("people", ["rude", "bob"]);
  const page = await organiser(t, "people", { expected: /400|409/ });
  const dialog = page.getByRole("dialog");

  await press(page, "Rename: rude");
  await page.getByLabel("New name").fill("BOB");
  await page.keyboard.press("Enter");
  await shows(dialog.getByRole("alert"), /bob/i);
  await page.getByLabel("New name").fill("polite");
  await page.keyboard.press("Enter");

  await press(page, "New token: polite");
  await press(dialog, "Make a new token");
  assert.equal(await nameOf(route, (await slips(page))[0][1]), "polite");
  await assert.rejects(nameOf(route, tokens[0]));

  await press(page, "Add a player…");
  await page.getByLabel("Display name").fill("late");
  await dialog.getByLabel("Real name").fill("Zoë Late");
  await dialog.getByLabel("Student number").fill("007");
  await page.keyboard.press("Enter");
  assert.equal(await nameOf(route, (await slips(page))[0][1]), "late");
  const { real_name, student_id } = (await room.server.call("GET", `${route}/roster`)).players[2];
  assert.deepEqual([real_name, student_id], ["Zoë Late", "007"]);

  await press(page, "Remove: bob");
  await press(dialog, "Remove");
  await shows(page.locator(".players bdi"), ["polite", "removed-1", "late"]);
  await page.getByLabel("Show real names").check();
  await shows(page.locator(".players bdi"), ["polite", "bob", "late"]);
  await press(page, "Restore: bob");
  await page.getByRole("button", { name: "Remove: bob" }).waitFor();
  assert.equal(await nameOf(route, tokens[1]), "bob");

  await page.setViewportSize(PHONE.viewport);
  assert(await page.locator(".players .scroller").evaluate((list) => list.scrollWidth <= list.clientWidth));
});

test("new tokens outlast the sidebar and a reload, and dead ones are not listed", async (t) => {
  const { route, tokens } = await room.server.table("kept", ["ada", "bob", "eve"]);
  const page = await organiser(t, "kept");
  page.on("dialog", (question) => question.accept());
  await press(page, "New tokens for everyone…");
  await press(page, "Replace every token");
  const first = new Map(await slips(page));
  await assert.rejects(nameOf(route, tokens[0]));

  await page.locator(".sidebar").getByRole("link", { name: "main" }).click();
  await page.reload();
  await page.locator(".sidebar").getByRole("link", { name: "kept unsaved tokens" }).click();
  await shows(page.locator(".new-tokens strong"), ["3 new tokens not yet saved or printed"]);
  await press(page, "Sign out");
  await shows(page.getByRole("dialog"), /3 new tokens that you have not saved/);
  await press(page, "Cancel");

  await room.server.call("PATCH", `${route}/players/0`, { name: "owl" });
  await room.server.call("POST", `${route}/players/1/token`);
  await room.server.call("DELETE", `${route}/players/2`);
  await press(page, "Show the new tokens again");
  const sheet = await saved(page, page.getByRole("button", { name: "Save as CSV" }));
  assert.equal(String(sheet.bytes).trim().split("\n").length, 2);
  assert.deepEqual(await slips(page), [["owl", first.get("ada")]]);
  await shows(page.locator(".new-tokens strong"), []);

  await press(page, "Sign out");
  await page.getByRole("heading", { name: "Sign in" }).waitFor();
  assert.equal(await page.evaluate(() => sessionStorage.length), 0);
});

test("slips count as printed only when she says so, since the printing may have been cancelled", async (t) => {
  await room.server.table("printed", ["ada", "bob"]);
  const page = await organiser(t, "printed", { script: () => (window.print = () => {}) });
  await press(page, "New token: ada");
  await press(page, "Make a new token");
  await press(page, "Print slips");
  await page.getByText("Did the slips come out?").waitFor();
  await shows(page.locator(".new-tokens strong"), ["1 new token not yet saved or printed"]);
  await press(page, "Yes, they are printed");
  await shows(page.locator(".new-tokens strong"), []);
});
