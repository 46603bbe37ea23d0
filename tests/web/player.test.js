// A player's own pages: playing by hand, and looking back.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, classroom, press, shows } from "./support/browser.js";

const room = classroom();

test("a phone joins by code, is told what is wrong, and plays two numbers", async (t) => {
  const route = await room.server.league("coded", { entry: "code", numbers: 2, bots: ["random"] });
  const { code } = await room.server.call("GET", `${route}/roster`);
  const phone = await room.open(t, "/leagues/coded/play", { ...PHONE, expected: /401/ });
  await phone.getByLabel("Your name").fill("Zoë");
  await phone.getByLabel("Join code").fill("wrong");
  await press(phone, "Join");
  await shows(phone.getByRole("alert"), /code/);
  await phone.getByLabel("Join code").fill(code);
  await press(phone, "Join");
  await shows(phone.locator(".me"), /^Zoë/);

  await room.server.call("POST", `${route}/start`);
  await phone.getByLabel("First number").fill("0,5");
  await phone.getByLabel("Second number").fill("100");
  await press(phone, "Send");
  await shows(phone.getByRole("alert"), /“100” is not a number above 0 and below 100/);
  await phone.getByLabel("Second number").fill("33.25");
  await press(phone, "Send");
  await shows(phone.locator(".own-outcome"), /0\.5|33\.25/);

  await room.server.call("POST", `${route}/players/1/token`);
  await shows(phone.locator(".note"), /not yours any more/);
});

test("opening a personal link does not disconnect that student's bot", async (t) => {
  const { route, tokens, submit } = await room.server.table("shared", ["ada", "bob"]);
  const bot = await room.server.bot({ league: "shared", token: tokens[0] }, () => 10);
  const phone = await room.open(t, `/leagues/shared/play#token=${tokens[0]}`, PHONE);
  await shows(phone.locator(".me"), /^ada/);
  await room.server.call("POST", `${route}/start`);
  await shows(phone.locator(".turn"), /You have played/);
  await submit(1, 1, 30);
  await shows(phone.locator(".own-outcome"), ["★ You won with 10: +1"]);
  assert.deepEqual(bot.errors, []);
});

test("a player's page follows the league, and shows receipts only for the right token", async (t) => {
  const { tokens, play, submit } = await room.server.table("mine", ["ada", "bob"]);
  await play([10, 30]);
  const page = await room.open(t, "/leagues/mine/players/0", { expected: /401/ });
  await shows(page.locator(".receipts tbody tr"), ["1 10 12.36 ★ Won with 10: +1"]);
  await assert.rejects(submit(0, 2, 250));
  await play([15, 5]);
  const lost = "2 15 6.18 15 was 8.82 too high. bob won.";
  await shows(page.locator(".receipts tbody tr"), [lost, "1 10 12.36 ★ Won with 10: +1"]);
  await shows(page.locator(".tiles"), /Rank 1 of 2 Score 1 Wins 1 50.0% Played 2/);

  await page.getByLabel("Token").fill(tokens[1]);
  await press(page, "Show why");
  await shows(page.getByRole("alert"), /token/);
  await page.getByLabel("Token").fill(tokens[0]);
  await press(page, "Show why");
  await shows(page.locator(".receipts tbody tr"), /^2 15 .* bob won. The server refused a number: .*250.*\n1 10 /);
});

test("a phone keeps its seat when the league is run again", async (t) => {
  const route = await room.server.league("first");
  const phone = await room.open(t, "/leagues/first/play", { ...PHONE, expected: /401/ });
  await phone.getByLabel("Your name").fill("ada");
  await press(phone, "Join");
  await shows(phone.locator(".me"), /^ada/);
  await room.server.call("POST", `${route}/again`, { id: "second" });
  await phone.goto("/leagues/second/play");
  await shows(phone.locator(".me"), /^ada/);

  await phone.goto("/leagues/main/play");
  await phone.getByLabel("Your name").waitFor();
  await shows(phone.locator(".notice"), []);
});

test("advice on a running league says when more has been played", async (t) => {
  const { play } = await room.server.table("advised", ["ada", "bob"]);
  await play([10, 30]);
  const page = await room.open(t, "/leagues/advised/players/1");
  await press(page, "Work it out");
  await shows(page.locator(".advice strong"), /\w/);
  const age = page.getByText("More has been played");
  assert(await age.isHidden());
  await play([10, 30]);
  await age.waitFor();
  await press(page, "Update");
  await age.waitFor({ state: "hidden" });
});
