import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, SERVER_GONE, classroom, fitsItsWidth, newTab, press, shows } from "./support/browser.js";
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

test("a paused league is still in the round that was open", async (t) => {
  const { route, tokens, play } = await room.server.table("paused", ["ada", "bob"], { rounds: 40 });
  await play();
  const board = await room.open(t, "/leagues/paused");
  const desk = await newTab(board, `/organiser?league=paused#token=${ORGANISER}`);
  const phone = await newTab(board, `/leagues/paused/play#token=${tokens[0]}`);
  for (const round of [1, 2]) {
    await room.server.call("POST", `${route}/pause`);
    for (const page of [board, desk, phone]) {
      await shows(page.locator(".warning"), /^Paused/);
      await shows(page.locator(".progress strong, .turn h2"), [`Round ${round} of 40`]);
    }
    await room.server.call("POST", `${route}/resume`);
    await play([10, 30]);
  }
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
  await shows(page.locator(".arrivals h2"), ["Nobody is here yet"]);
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
  await page.getByLabel("Find a player").fill("zoe");
  await shows(page.locator(".rankings").getByRole("status"), ["No player matches “zoe”."]);

  const phone = await room.open(t, "/", PHONE);
  const pages = {
    "/": ".league",
    "/leagues/main": ".qr",
    "/leagues/hall": ".rankings bdi",
    "/leagues/hall/replay": ".rankings bdi",
    "/leagues/hall/players/7": ".receipts td",
    [`/organiser?league=hall#token=${ORGANISER}`]: ".players bdi",
    "/organiser?new": ".presets label",
  };
  for (const [address, content] of Object.entries(pages)) {
    await phone.goto(address);
    await phone.locator(content).first().waitFor();
    await fitsItsWidth(phone);
  }
});

test("her own row is marked, and in view however far down it is", async (t) => {
  const { route, tokens, play } = await room.server.table("own", ["ada"], { rounds: 1, bots: ["random:count=100"] });
  await play([99.9]);
  assert.equal((await room.server.call("GET", `${route}/rankings`)).rankings.at(-1).name, "ada");
  const page = await room.open(t, `/home#token=${tokens[0]}`);
  await shows(page.locator(".past tbody th"), ["own"]);
  await page.goto("/leagues/own");
  await shows(page.locator("tr.own .who"), ["ada you"]);
  const { y, height } = await page.locator("tr.own th").boundingBox();
  assert(y + height < page.viewportSize().height);
});

test("a player who was removed while leading is not the winner, and her name leaves every page", async (t) => {
  const { route, tokens, play } = await room.server.table("purged", ["unfit", "bob", "cy"]);
  await play([20, 10, 30], [10, 20, 30], [10, 20, 30]);
  const addresses = ["", "/players/1", `/play#token=${tokens[1]}`];
  const pages = await Promise.all(addresses.map((address) => room.open(t, `/leagues/purged${address}`)));
  for (const page of pages) await shows(page.locator("main"), /unfit/);
  await room.server.call("DELETE", `${route}/players/0`);
  await room.server.call("POST", `${route}/stop`);
  await shows(pages[0].locator(".verdict"), /^bob wins with 1 point/);
  await shows(pages[0].locator(".rankings bdi"), ["bob", "cy"]);
  await shows(pages[1].locator(".tiles"), /^Rank 1 of 2 /);
  await shows(pages[2].locator(".turn"), /bob wins/);
  pages.push(await room.open(t, "/leagues/purged/replay?round=3"));
  await shows(pages[3].locator(".rankings bdi"), ["bob", "cy"]);
  for (const page of pages) await until("the name to go", async () => !(await page.content()).includes("unfit"));
});

test("the lobby counts people, and follows the server to its new address", async (t) => {
  await room.server.league("moved", { bots: ["random:count=4"] });
  const expected = SERVER_GONE;
  const page = await room.open(t, "/leagues/moved", { expected });
  const front = await room.open(t, "/", { expected });
  await shows(page.locator(".arrivals h2"), ["Nobody is here yet"]);
  await room.server.bot({ league: "moved", name: "ada" }, () => 1);
  await shows(page.locator(".arrivals h2"), ["1 player connected"]);
  await shows(front.locator(".badge"), /waiting/);
  const qr = () => page.locator(".qr").screenshot();
  const before = await qr();

  await room.server.kill();
  await shows(page.locator(".arrivals h2"), ["1 player"]);
  await front.locator(".badge").first().waitFor({ state: "hidden" });
  room.server.flags = ["--public-url", "http://elsewhere.example"];
  await room.server.run();
  await shows(page.locator(".address"), ["elsewhere.example"]);
  await shows(page.locator(".notice"), []);
  await page.waitForFunction(() => document.querySelector(".qr").naturalWidth > 0);
  assert(!before.equals(await qr()));
});

test("a league that the server cannot read is not called an outage", async (t) => {
  const page = await room.open(t, "/");
  const refusal = { type: "error", code: "unavailable", message: "The league torn is damaged.", retry: false };
  await page.routeWebSocket(/watch/, (socket) => socket.send(JSON.stringify(refusal)));
  await page.goto("/leagues/torn");
  await shows(page.locator("main"), /^The server cannot show this The league torn is damaged/);
});

test("over plain HTTP on a network, the starters say to press Keep", async (t) => {
  const script = () => Object.defineProperty(window, "isSecureContext", { value: false });
  await shows((await room.open(t, "/", { script })).locator(".starters"), /press Keep/);
});

test("the front page shows what is going on and one page of the rest, and leads to older leagues", async (t) => {
  for (let week = 1; week <= 30; week++)
    await room.server.call("POST", `${await room.server.league(`old-${week}`)}/stop`);
  const page = await room.open(t, "/");
  const old = page.locator(".league h2", { hasText: "old-" });
  await shows(
    old,
    Array.from({ length: 24 }, (_, index) => `old-${30 - index}`),
  );
  await page.getByRole("link", { name: "main" }).waitFor();
  await page.getByRole("link", { name: "Older leagues" }).click();
  await shows(old, ["old-6", "old-5", "old-4", "old-3", "old-2", "old-1"]);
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
  const expected = SERVER_GONE;
  const page = await room.open(t, "/leagues/crash", { expected });
  const phone = await room.open(t, `/leagues/crash/play#token=${tokens[0]}`, { ...PHONE, expected });
  await shows(page.locator(".figure"), ["G = 12.36"]);
  await phone.getByLabel("Your number").fill("5");
  await room.server.kill();
  await shows(page.locator(".warning"), /^Reconnecting/);
  await shows(page.locator(".badge"), ["offline"]);
  await shows(page.locator(".attendance"), [""]);
  await shows(phone.getByRole("timer"), [""]);
  await room.server.run();
  await shows(page.locator(".warning"), /^Held The server was restarted/);
  await submit(1, 2, 15);
  await press(phone, "Send");
  await shows(page.locator(".figure"), ["G = 6.18"]);
  await shows(phone.locator(".me"), /2 points/);
});
