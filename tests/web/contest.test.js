// A contest as the room and a student see it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, SCREENS, classroom, press, shows } from "./support/browser.js";
import { untranslated } from "./support/language.js";
import { unreadable } from "./support/layout.js";
import { EVERY_CASE, ORGANISER, until } from "./support/server.js";

const room = classroom();

/** A contest that waits for its players for as long as a test can take. */
async function contest(id, names, { heats, group_size, rounds }) {
  const league = { rounds, wildcard: 0, deadline_ms: 600_000, patience_ms: 600_000 };
  await room.server.call("POST", "/v1/contests", { id, heats, group_size, min_seats: 0, measure: "mean", league });
  const route = `/v1/contests/${id}`;
  const tokens = [];
  for (const name of names) tokens.push((await room.server.call("POST", `${route}/players`, { name })).token);

  const entered = [];

  /** Resolves, once she has her next league, to the function that plays a round of it. */
  async function enter(seat) {
    const token = tokens[seat];
    // Until her last league has ended, the contest leads her back to it.
    const own = await until("her next league", async () => {
      const league = await room.server.knock(id, token);
      return league !== entered[seat] && league;
    });
    entered[seat] = own;
    return async (round, number) => {
      await until(
        "her round",
        async () => (await room.server.call("GET", `${own}/next`, undefined, token)).round === round,
      );
      await room.server.call("POST", `${own}/submissions`, { round, numbers: [number] }, token);
    };
  }
  return { route, tokens, enter };
}

test("a student plays every heat by hand, and her home and the projector follow", async (t) => {
  const { route, tokens, enter } = await contest("cup", ["ada", "bob", "cy"], { heats: 2, group_size: 3, rounds: 1 });
  const projector = await room.open(t, "/");
  await shows(projector.locator(".league").filter({ hasText: "cup" }), /Contest · 3 entrants · 0 of 2 heats/);
  await projector.getByRole("link", { name: "cup" }).click();
  await shows(projector.locator(".arrivals h2"), ["0 of 3 players connected"]);
  await projector.waitForFunction(() => document.querySelector(".qr")?.naturalWidth > 0);

  const phone = await room.open(t, `/home#token=${tokens[0]}`, { ...PHONE, expected: /409/ });
  await phone.getByRole("link", { name: "Play by hand" }).click();
  await phone.getByText("Waiting for the start").waitFor();
  await shows(projector.locator(".arrivals h2"), ["1 of 3 players connected"]);
  await room.server.call("POST", `${route}/start`);

  const outcome = "rank 1 of 3, with 1 point. In its last round, G was 12.36. ★ You won with 10: +1";
  for (const heat of [1, 2]) {
    const [bob, cy] = await Promise.all([enter(1), enter(2)]);
    await Promise.all([bob(1, 20), cy(1, 30)]);
    await shows(projector.locator(".progress strong"), [`Heat ${heat} of 2`]);
    if (heat === 2) await shows(projector.locator(".heat h2, .group li:first-child"), ["Heat 1 is over", "1 ada 1"]);
    await shows(projector.locator(".group header"), ["Group 1 0 of 1"]);
    await shows(phone.locator("h1"), [`Heat ${heat} of 2`]);
    if (heat === 2) await shows(phone.locator(".note"), [`Heat 1: ${outcome}`]);
    await phone.getByLabel("Your number").fill("10");
    await press(phone, "Send");
  }

  await shows(projector.locator(".podium strong"), ["ada", "bob and cy"]);
  await shows(projector.locator(".rankings .score span:first-child"), ["1.00", "0.00", "0.00"]);
  await shows(phone.locator(".note"), [`Heat 2: ${outcome}`]);
  await phone.getByRole("link", { name: "See who won" }).click();
  await shows(phone.locator("tr.own bdi"), ["ada"]);
  await phone.getByRole("link", { name: "My home" }).click();
  await phone.getByText("Rank 1 of 3, with 1.00 points a heat").waitFor();
  await shows(phone.locator(".own tbody tr"), ["2 1 Replay Debrief", "1 1 Replay Debrief"]);
  await shows(phone.locator(".sum"), ["The score is 2 points ÷ 2 heats = 1.00."]);
  await room.server.call("PUT", `${route}/players/0/excuses/1`, { reason: "ill" });
  await phone.reload();
  await shows(phone.locator(".own tbody tr"), /^2 1 Replay Debrief\n1 1 Excused.*ill Replay/);
  await phone.getByRole("link", { name: "Replay" }).first().click();
  await phone.getByText("wins with 10").waitFor();
  await shows(phone.locator("tr.own bdi"), ["ada"]);
});

test("her home says whether her bot is connected, and the room is told whom the first heat waits for", async (t) => {
  const { route, tokens } = await contest("absent", ["ada", "bob"], { heats: 1, group_size: 2, rounds: 1 });
  const phone = await room.open(t, `/home#token=${tokens[0]}`, PHONE);
  const teacher = await room.open(t, `/organiser?contest=absent#token=${ORGANISER}`);
  const projector = await room.open(t, "/contests/absent");
  await shows(phone.locator(".presence"), ["Your bot is not connected"]);
  const seated = room.server.knock("absent", tokens[0]);
  await shows(phone.locator(".presence"), ["✓ Your bot is connected"]);
  await phone.getByRole("link", { name: "Play by hand" }).click();
  await shows(phone.getByRole("dialog"), /the bot stops/);
  await press(phone, "Cancel");
  await shows(phone.locator(".presence"), ["✓ Your bot is connected"]);
  await shows(teacher.locator(".outlook"), /^1 connected. Missing: bob. /);

  await room.server.call("POST", `${route}/start`);
  for (const page of [teacher, projector]) await shows(page.locator(".note"), /^Waiting up to 10 min for bob/);
  assert.doesNotMatch(await projector.locator("main").innerText(), /to go|≈/);
  await Promise.all([seated, room.server.knock("absent", tokens[1])]);
  await shows(projector.locator(".note"), []);
});

/** The first has more groups than the projector shows. */
const CLASSES = [
  { size: 52, group_size: 4 },
  { size: 35, group_size: 7 },
  { size: 8, group_size: 4 },
];

for (const { size, group_size } of EVERY_CASE ? CLASSES : CLASSES.slice(0, 1)) {
  test(`a contest of ${size} can be read on a projector and on a phone, in each language`, async (t) => {
    const id = `class-${size}`;
    const names = Array.from({ length: size }, (_, seat) => `amber-heron-${seat}`);
    const { route, tokens, enter } = await contest(id, names, { heats: 3, group_size, rounds: 1 });
    const pages = [];
    for (const screen of SCREENS) {
      const page = await room.open(t, screen.isMobile ? `/home#token=${tokens[size - 1]}` : `/contests/${id}`, screen);
      if (screen.isMobile) await page.getByRole("link", { name: /Standings|排行榜/ }).click();
      pages.push(page);
    }
    const [, phone] = pages;
    await room.server.call("POST", `${route}/start`);
    const everyone = () => Promise.all(names.map((_, seat) => enter(seat)));
    for (let heat = 1; heat <= 2; heat++)
      await Promise.all((await everyone()).map((play, seat) => play(1, 20 + seat / 10)));
    await everyone();

    const rows = `, .rankings tr:nth-child(-n + 5) .who > *`;
    for (const page of pages) {
      await shows(page.locator(".heat h2"), /^(Heat 3|第 3 轮)$/);
      await until("the groups", async () => (await page.locator(".group").count()) === Math.min(12, size / group_size));
      await shows(page.locator(".range"), /\d (to|至) \d/);
      assert.deepEqual(await page.evaluate(unreadable, `.group li > *, .group header > *${rows}`), []);
    }
    assert.deepEqual(await pages.at(-1).evaluate(untranslated, ["gnumber"]), []);
    await shows(phone.locator(".group:first-child .own bdi"), [names[size - 1]]);

    await room.server.call("POST", `${route}/stop`);
    for (const page of pages) {
      await shows(page.locator(".podium [data-rank='1']"), /amber-heron-0/);
      assert.deepEqual(await page.evaluate(unreadable, `.podium li > *${rows}`), []);
    }
  });
}
