import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, classroom, fitsItsWidth, press, shows } from "./support/browser.js";
import { ORGANISER, until } from "./support/server.js";

const room = classroom();
const picture = (page, panel) => page.locator(`${panel} canvas`).evaluate((canvas) => canvas.toDataURL());

test("the board shows movement, the winner and who is waited for, and names stay text", async (t) => {
  const names = ["<img src=x onerror=alert(1)>", "=1+1", "مرحبا"];
  const { play, submit } = await room.server.table("names", names);
  const page = await room.open(t, "/leagues/names");
  await shows(page.locator(".names bdi"), [...names].reverse());
  await play([10, 20, 30], [20, 10, 30], [20, 10, 30]);
  await shows(page.locator(".rankings bdi"), [names[1], names[0], names[2]]);
  await shows(page.locator(".rankings .move"), ["", "▼1", ""]);
  await shows(page.locator(".outcome"), ["★ =1+1 wins with 10"]);
  await submit(1, 4, 5);
  await submit(2, 4, 5);
  await shows(page.locator(".attendance span:first-child"), [`Waiting for ${names[0]}`]);
  assert.equal(await page.locator("main img").count(), 0);
});

test("the log axis and the theme are switched by keyboard, and survive a reload", async (t) => {
  const { play } = await room.server.table("keys", ["ada", "bob"]);
  await play([40, 50], [1e-150, 1e-140], [1e-300, 2e-300]);
  const page = await room.open(t, "/leagues/keys", { colorScheme: "dark" });
  await shows(page.locator(".figure"), ["G = 9.27e-301"]);
  const pictures = new Set([await picture(page, ".g")]);
  for (const name of ["Log axis", "light and dark"]) {
    await page.getByRole("button", { name }).press("Enter");
    pictures.add(await picture(page, ".g"));
  }
  assert.equal(pictures.size, 3);
  await page.reload();
  await page.getByRole("button", { name: "Log axis", pressed: true }).waitFor();
  assert.equal(await page.locator("html").getAttribute("data-theme"), "light");
});

test("the board says when G has collapsed into ties, and marks statistical ties", async (t) => {
  const { play } = await room.server.table("flat", ["ada", "bob", "cy"], { rounds: 12 });
  await play(...Array(12).fill([1e-6, 1e-6, 1e-6]));
  const page = await room.open(t, "/leagues/flat");
  await shows(page.locator(".note"), /collapsed into ties.*wildcard/);
  await shows(page.locator(".verdict"), /^ada, bob and cy share first place/);
  await shows(page.getByRole("img", { name: "statistically tied" }), ["≈", "≈"]);
});

test("the board says why a league is held", async (t) => {
  const { route } = await room.server.table("silent", ["ada"], { deadline_ms: 50 });
  const page = await room.open(t, "/leagues/silent");
  await room.server.call("POST", `${route}/start`);
  await shows(page.locator(".warning"), /^Held No player has sent a number/);
});

test("the board waits for a league that is yet to be made, and starts afresh with a new one of that name", async (t) => {
  const page = await room.open(t, "/leagues/later");
  await shows(page.locator("main h2"), ["There is no such league"]);
  for (const [names, numbers, g] of [
    [["ada", "bob"], [10, 30], "G = 12.36"],
    [["cy", "di"], [5, 15], "G = 6.18"],
  ]) {
    const { route, play } = await room.server.table("later", names);
    await play(numbers);
    await shows(page.locator(".rankings bdi"), names);
    await shows(page.locator(".figure"), [g]);
    await room.server.call("DELETE", `${route}?confirm=later`);
  }
});

test("with 200 players, anyone can be found and every page fits a phone", async (t) => {
  const route = await room.server.league("hall", { rounds: 30, bots: ["random:count=200"] });
  const page = await room.open(t, "/leagues/hall");
  await shows(page.locator(".arrivals h2"), ["200 players connected"]);
  await room.server.call("POST", `${route}/start`);
  await shows(page.locator(".progress strong"), ["30 rounds played"]);
  const { rankings } = await room.server.call("GET", `${route}/rankings`);
  await until("the last row", async () => {
    await page.locator(".rankings .scroller").press("End");
    return (await page.locator(".rankings bdi").count()) === 200;
  });
  await shows(
    page.locator(".rankings bdi"),
    rankings.map(({ name }) => name),
  );
  await page.getByLabel("Find a player").fill("RANDOM-137");
  await shows(page.locator(".rankings bdi"), ["random-137"]);

  const phone = await room.open(t, "/", PHONE);
  const pages = {
    "/": ".league",
    "/leagues/main": ".qr",
    "/leagues/hall": ".rankings bdi",
    "/leagues/hall/replay": ".rankings bdi",
    "/leagues/hall/players/7": ".rounds td",
    [`/organiser?league=hall#token=${ORGANISER}`]: ".players bdi",
    "/organiser?new": ".presets label",
  };
  for (const [address, content] of Object.entries(pages)) {
    await phone.goto(address);
    await phone.locator(content).first().waitFor();
    await fitsItsWidth(phone);
  }
});

test("the page's policy refuses inline code", async (t) => {
  const page = await room.open(t, "/", { expected: /Content Security Policy|Trusted/ });
  const outcome = await page.evaluate(() => {
    document.body.setAttribute("style", "opacity: 0.5");
    try {
      document.body.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }));
    } catch {
      // Refused even before it was run.
    }
    return [window.ran, getComputedStyle(document.body).opacity];
  });
  assert.deepEqual(outcome, [undefined, "1"]);
});

test("the API's page works under its own policy", async (t) => {
  const page = await room.open(t, "/docs");
  await page.getByText("Watch a league").waitFor();
  assert.match((await page.reload()).headers()["content-security-policy"], /default-src 'self'/);
});

test("the board and a phone recover from a killed server by themselves", async (t) => {
  const { tokens, play, submit } = await room.server.table("crash", ["ada", "bob"]);
  await play([10, 30]);
  const expected = /WebSocket|ERR_CONNECTION|ERR_EMPTY_RESPONSE/;
  const page = await room.open(t, "/leagues/crash", { expected });
  const phone = await room.open(t, `/leagues/crash/play#token=${tokens[0]}`, { ...PHONE, expected });
  await shows(page.locator(".figure"), ["G = 12.36"]);
  await phone.getByLabel("Your number").fill("5");
  await room.server.kill();
  await shows(page.locator(".warning"), /^Reconnecting/);
  await room.server.run();
  await shows(page.locator(".warning"), /^Held The server was restarted/);
  await submit(1, 2, 15);
  await press(phone, "Send");
  await shows(page.locator(".figure"), ["G = 6.18"]);
  await shows(phone.locator(".me"), /2 points/);
});
