// The next person at the keyboard gets nothing, and one tab's link does not change who another tab is.
import assert from "node:assert/strict";
import { test } from "node:test";
import { classroom, newTab, press, shows } from "./support/browser.js";
import { ORGANISER, SLOW } from "./support/server.js";

const room = classroom();

/** A hosted contest of ada and bob, and their personal links. */
async function homework(id) {
  await room.server.call("POST", "/v1/contests", { id, play: "hosted" });
  const ada = await room.server.call("POST", `/v1/contests/${id}/players`, { name: "ada", real_name: "Ada Lovelace" });
  const bob = await room.server.call("POST", `/v1/contests/${id}/players`, { name: "bob" });
  return { ada: ada.link, bob: bob.link };
}

async function joinMain(page, name) {
  await page.goto("/leagues/main/play");
  await page.getByLabel("Your name").fill(name);
  await press(page, "Join");
  await shows(page.locator(".me strong"), [name]);
}

function stored(page) {
  return page.evaluate(() => ({ ...localStorage, ...sessionStorage }));
}

const WAYS_OUT = [
  { id: "by-home", address: "/home", button: "Sign out", answer: "Sign out", then: "Open your home" },
  { id: "by-seat", address: "/leagues/main/play", button: "Leave this seat", answer: "Leave", then: "Play by hand" },
  { id: "by-desk", address: "/organiser", button: "Sign out", answer: "Sign out anyway", then: "Sign in" },
];

for (const { id, address, button, answer, then } of WAYS_OUT) {
  const options = id === "by-home" ? {} : SLOW;
  test(`"${button}" at ${address} leaves no token or draft, in any tab`, options, async (t) => {
    const page = await room.open(t, (await homework(id)).ada, { expected: /401/, colorScheme: "light" });
    await press(page, "light and dark");
    await press(page, "Type it in Python…");
    await page.getByLabel("Python code").fill("secret = 1");
    await joinMain(page, id);
    const home = await newTab(page, "/home");
    await shows(home.locator(".own > header h2"), [id]);
    const desk = await newTab(page, `/organiser?contest=${id}#token=${ORGANISER}`);
    await desk.locator(".players").getByLabel("Show real names").check();
    await shows(desk.locator(".players"), /Lovelace/);

    await page.goto(address);
    await press(page, button);
    await shows(page.getByRole("dialog"), /The code that you typed and did not hand in is deleted/);
    await press(page.getByRole("dialog"), answer);
    await page.getByRole("heading", { name: then }).waitFor();
    await home.getByRole("heading", { name: "Open your home" }).waitFor();
    await desk.getByRole("heading", { name: "Sign in" }).waitFor();
    for (const tab of [page, home, desk]) assert.deepEqual(await stored(tab), { "gnumber.theme": "dark" });
  });
}

test("a tab that was elsewhere during the sign-out has no token when it comes back", async (t) => {
  const page = await room.open(t, (await homework("elsewhere")).ada);
  await shows(page.locator("h1"), ["ada"]);
  await page.goto("about:blank");
  const other = await newTab(page, "/home");
  await press(other, "Sign out");
  await press(other.getByRole("dialog"), "Sign out");
  await other.getByRole("heading", { name: "Open your home" }).waitFor();
  await page.goBack();
  await page.getByRole("heading", { name: "Open your home" }).waitFor();
  assert.deepEqual(await stored(page), {});
});

test("the Back button shows nothing of the person who has signed out", async (t) => {
  const page = await room.open(t, (await homework("back")).ada);
  await page.getByRole("link", { name: "Standings" }).click();
  await page.getByRole("link", { name: "My home" }).click();
  await press(page, "Sign out");
  await press(page.getByRole("dialog"), "Sign out");
  await page.getByRole("heading", { name: "Open your home" }).waitFor();
  await page.goBack();
  await page.goBack();
  await page.getByRole("heading", { name: "Open your home" }).waitFor();
  assert.deepEqual(await stored(page), {});
});

test("after she joins a league by name, her home is still her class's, and she has both seats", async (t) => {
  const page = await room.open(t, (await homework("class")).ada, { expected: /401/ });
  await shows(page.locator("h1"), ["ada"]);
  await joinMain(page, "guest");
  await page.getByRole("link", { name: "My home" }).click();
  await shows(page.locator(".own > header h2"), ["class"]);
  await page.goto("/leagues/main/play");
  await shows(page.locator(".me strong"), ["guest"]);
});

test("a friend's link in another tab does not change whose home a tab is", async (t) => {
  const { ada, bob } = await homework("friends");
  const page = await room.open(t, ada);
  await shows(page.locator("h1"), ["ada"]);
  await shows((await newTab(page, bob)).locator("h1"), ["bob"]);
  await page.reload();
  await shows(page.locator("h1"), ["ada"]);
});

test("an assistant's link in the teacher's browser signs in only its own tab", async (t) => {
  const { link } = await room.server.call("POST", "/v1/assistants", { name: "zoe" });
  const { route } = await room.server.table("two-tabs", ["ada", "bob"]);
  const teacher = await room.open(t, `/organiser?league=two-tabs#token=${ORGANISER}`, { expected: /401/ });
  await press(teacher, "Start");
  const assistant = await newTab(teacher, link);
  await assistant.getByRole("link", { name: "two-tabs" }).click();
  await press(assistant, "Pause");
  await press(teacher, "Resume");
  await shows(teacher.locator(".log tbody tr:first-child"), /resum/i);
  const { entries } = await room.server.call("GET", `${route}/log`);
  const byAssistant = entries.slice(-3).map(({ action }) => action.includes("zoe"));
  assert.deepEqual(byAssistant, [false, true, false]);

  await assistant.reload();
  await shows(assistant.locator("h1"), ["Assistant zoe"]);
  const later = await newTab(teacher, "/organiser");
  await later.getByRole("button", { name: "Assistants" }).waitFor();

  await room.server.call("DELETE", "/v1/assistants/zoe");
  await shows(assistant.locator("h1"), ["Organiser"]);
  await press(teacher, "Pause");
  await shows(teacher.locator(".controls .badge"), ["paused"]);
});
