// Rooms of the classic API, on the pages.
import assert from "node:assert/strict";
import { test } from "node:test";
import { classroom, press, shows } from "./support/browser.js";
import { ORGANISER } from "./support/server.js";

const room = classroom("--classic");

test("a classic room is listed after the organiser's leagues, and its board shows its players", async (t) => {
  const api = (method, call) => room.server.call(method, `/api/${call}`, undefined, null);
  const { userId } = await api("GET", "NewUser?nickName=AI+Player");
  const { roomId } = await api("GET", "NewRoom?userCount=1");
  const { roundId } = await api("GET", `State?uid=${userId}&roomid=${roomId}`);
  await api("POST", `Submit?uid=${userId}&rid=${roundId}&n1=50`);

  const page = await room.open(t, "/");
  await shows(page.locator(".leagues"), /^main .* classic room 2 .* classic room 1 .* classic room 0 /);
  await page.getByRole("link", { name: "room-2" }).click();
  await shows(page.locator(".board"), /AI Player.*G = 30\.9/);
  await press(page, "Join");
  await shows(page.locator(".join"), /Classic bots: host http:\S+ · room 2/);
});

test("the classic API's page calls a route, and needs no other host", async (t) => {
  const page = await room.open(t, "/swagger");
  await page.getByText("The scores, best first").click();
  await press(page, "Try it out");
  await press(page, "Execute");
  await shows(page.locator(".live-responses-table"), /two-stage/);
});

test("the organiser makes a room that requires tokens", async (t) => {
  const page = await room.open(t, `/organiser#token=${ORGANISER}`);
  await press(page, "+ New classic room");
  await page.getByRole("dialog").getByLabel("Name").fill("final");
  await press(page, "Create the room");
  await shows(page.locator(".controls"), /final.*classic room \d/);
  const { room: number } = await room.server.call("GET", "/v1/leagues/final");
  const state = await room.server.call("GET", `/api/State?roomid=${number}`, undefined, null);
  assert.deepEqual([state.enabledToken, state.numbers, state.totalRoundCount, state.duration], [true, 2, 400, 5]);
});
