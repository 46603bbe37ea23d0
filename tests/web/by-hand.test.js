// A person's number counts in the round that she meant, and she is told why she got her points.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, classroom, press, shows } from "./support/browser.js";
import { until } from "./support/server.js";

const room = classroom();

/** Closes the round without those who have not played. */
async function closeRound(route, round) {
  await room.server.call("PATCH", route, { deadline_ms: 1 });
  await until(`round ${round} to close`, async () => (await room.server.call("GET", route)).played === round);
  await room.server.call("PATCH", route, { deadline_ms: 600_000 });
}

/** Lets a test keep a league's news from the page, as a bad network does. */
async function interruptible(page) {
  let isHeld = false;
  let latest;
  await page.routeWebSocket(/watch/, (socket) => {
    latest = socket;
    socket.connectToServer().onMessage((message) => isHeld || socket.send(message));
  });
  return {
    hold: () => (isHeld = true),
    async reconnect() {
      await latest.close();
      isHeld = false;
    },
  };
}

/** ada has typed 12 for round 1, and the others have played. */
async function typed(t, id, options) {
  const { route, tokens, submit } = await room.server.table(id, ["ada", "bob", "cy"]);
  await room.server.call("POST", `${route}/start`);
  const phone = await room.open(t, `/leagues/${id}/play#token=${tokens[0]}`, { ...PHONE, ...options });
  await phone.getByLabel("Your number").fill("12");
  await Promise.all([submit(1, 1, 20), submit(2, 1, 30)]);
  const sent = [];
  phone.on("request", (request) => request.url().endsWith("/submissions") && sent.push(request.postDataJSON()));
  return { phone, sent, route };
}

test("a number typed for a round that has closed is sent only when she confirms", async (t) => {
  const { phone, sent, route } = await typed(t, "late");
  await closeRound(route, 1);
  await shows(phone.locator(".turn h2"), /^Round 2/);
  await phone.getByLabel("Your number").pressSequentially(".5");
  await press(phone, "Send");
  await press(phone, "Send");
  await shows(phone.locator(".too-late"), /^Too late for round 1/);
  assert.deepEqual(sent, []);
  await press(phone, "Play it in round 2");
  await shows(phone.locator(".status"), /You played 12.5/);
  assert.deepEqual(sent, [{ round: 2, numbers: [12.5] }]);
});

test("a number that was still on its way when the round closed is too late as well", async (t) => {
  const { phone, sent, route } = await typed(t, "slow");
  await phone.route("**/submissions", () => {}, { times: 1 });
  await press(phone, "Send");
  await shows(phone.locator(".turn"), /Sending…/);
  await closeRound(route, 1);
  await shows(phone.locator(".turn"), /^Round 2.* Your number Send Too late for round 1/);
  await press(phone, "Send");
  await phone.getByLabel("Your number").fill("7");
  await press(phone, "Send");
  await shows(phone.locator(".status"), /You played 7/);
  assert.deepEqual(sent.at(-1), { round: 2, numbers: [7] });
});

test("a Send that hangs is given up, and can be tried again in the same round", async (t) => {
  const { phone, sent } = await typed(t, "hangs");
  await phone.clock.install();
  await phone.route("**/submissions", () => {}, { times: 1 });
  await press(phone, "Send");
  await shows(phone.locator(".turn"), /Sending…/);
  await phone.clock.fastForward(10_000);
  await press(phone, "Try again");
  await shows(phone.locator(".own-outcome"), ["★ You won with 12: +1"]);
  assert.deepEqual(sent, Array(2).fill({ round: 1, numbers: [12] }));
});

for (const arrives of [true, false]) {
  test(`a number that ${arrives ? "won" : "never arrived"} while her phone was away is told as it was`, async (t) => {
    const id = `away-${arrives}`;
    const { route, tokens, submit, play } = await room.server.table(id, ["ada", "bob", "cy"]);
    await play();
    const phone = await room.open(t, "/", { ...PHONE, expected: /ERR_FAILED/ });
    const stream = await interruptible(phone);
    await phone.goto(`/leagues/${id}/play#token=${tokens[0]}`);
    await phone.getByLabel("Your number").fill("12");
    stream.hold();
    await phone.route("**/submissions", async (request) => {
      if (arrives) await request.fetch();
      await request.abort();
    });
    await press(phone, "Send");
    await shows(phone.locator(".turn"), /does not answer/);

    // Two rounds close, so the phone never sees the result of the first.
    await submit(1, 1, 20);
    await submit(2, 1, 30);
    if (!arrives) await closeRound(route, 1);
    await until("round 1 to close", async () => (await room.server.call("GET", route)).played === 1);
    for (const seat of [0, 1, 2]) await submit(seat, 2, 50);
    await stream.reconnect();
    await shows(phone.locator(".turn h2"), /^Round 3/);
    if (arrives) await shows(phone.locator(".turn"), /Your number Send ✓ You played 12 in round 1.$/);
    else await shows(phone.locator(".too-late"), /^Too late for round 1. Your number was not played./);
    assert.equal(await phone.getByLabel("Your number").inputValue(), arrives ? "" : "12");
  });
}

test("a −2 is explained by the number that caused it, on her phone and in her receipts", async (t) => {
  const { tokens, play } = await room.server.table("minus", ["ada", "bob", "cy"], { numbers: 2, scoring: "classic" });
  const round = (ada, bob) => [ada, bob, [5, 5]];
  await play(round([19, 90], [15, 16]));
  const phone = await room.open(t, `/leagues/minus/play#token=${tokens[0]}`, PHONE);
  const lost = "19 was 3.55 too high. bob won. 90 was farthest from G, 74.5 too high: −2";
  await shows(phone.locator(".own-outcome"), [lost]);
  await play(round([15, 90], [10, 25]));
  const both = "★ You won with 15: +3. 90 was farthest from G, 74.5 too high: −2";
  await shows(phone.locator(".own-outcome"), [both]);
  await phone.getByRole("link", { name: "My rounds" }).click();
  await shows(phone.locator(".receipts td:last-child"), [both.replace("You won", "Won"), lost]);
});
