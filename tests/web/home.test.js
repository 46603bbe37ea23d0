// A student's link is her home for the whole term.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, classroom, fitsItsWidth, press, saved, shows } from "./support/browser.js";

const room = classroom();

/** ada has won a finished week, and has a seat in the next. */
async function term(name) {
  const { route, tokens, play } = await room.server.table(`${name}-1`, ["ada", "bob"], { rounds: 1 });
  await play([10, 30]);
  await room.server.call("POST", `${route}/again`, { id: `${name}-2`, entry: "roster" });
  return tokens[0];
}

test("her link shows her present league, her past results and her token, with starters that play her seat", async (t) => {
  const token = await term("week");
  const phone = await room.open(t, `/home#token=${token}`, PHONE);
  await shows(phone.locator(".own > header"), ["week-2 waiting"]);
  await shows(phone.locator(".past tbody tr"), ["week-1 1 of 2 1 Replay Debrief"]);
  assert(!phone.url().includes(token));
  assert(!(await phone.locator("main").innerText()).includes(token));
  await phone.getByText("Show my token").click();
  await shows(phone.locator(".token code"), [token]);
  await fitsItsWidth(phone);
  const starter = await saved(phone, phone.getByRole("button", { name: "Python" }));
  assert(starter.bytes.includes(token) && starter.bytes.includes("week-2"));

  await phone.getByRole("link", { name: "Play by hand" }).click();
  await shows(phone.locator(".me"), /^ada/);
  await phone.goto("/leagues/week-1");
  await shows(phone.locator("tr.own .who"), ["ada you"]);
});

test("a slip from 0.1.0 leads on from its finished or deleted league", async (t) => {
  const token = await term("slip");
  for (const league of ["slip-1", "deleted-long-ago"]) {
    const phone = await room.open(t, `/leagues/${league}/play#token=${token}`, PHONE);
    await phone.waitForURL("/home");
    await shows(phone.locator(".own h2"), ["slip-2"]);
  }
});

test("a token that was replaced is told so, and the new one opens her home", async (t) => {
  const phone = await room.open(t, `/home#token=${await term("lost")}`, { ...PHONE, expected: /401/ });
  await shows(phone.locator(".own h2"), ["lost-2"]);
  const { token } = await room.server.call("POST", "/v1/leagues/lost-2/players/0/token");
  await shows(phone.locator("main"), /may have been replaced/);
  await phone.getByLabel("Token").fill(token);
  await press(phone, "Continue");
  await shows(phone.locator(".past tbody th"), ["lost-1"]);
});

test("her home says what her contest's table is, and how to play there", async (t) => {
  await room.server.call("POST", "/v1/contests", { id: "final", group_size: 3, league: { rounds: 50 } });
  const { token } = await room.server.call("POST", "/v1/contests/final/players", { name: "flo" });
  const page = await room.open(t, `/home#token=${token}`, PHONE);
  await shows(page.locator(".table-note"), /8 seats: you, 2 classmates and 5 built-in bots\. It lasts 50 rounds/);
  await shows(page.locator(".table-note code"), [
    "--league practice",
    `gnumber compare OLD NEW --table ${room.server.url}/contests/final`,
  ]);
});
