// Measures the board against the built server: node tests/web/measure.js
// Speed depends on the machine and the build (set GNUMBER), so this is no test.
import { once } from "node:events";
import http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "./support/browser.js";
import { Server, until } from "./support/server.js";

const SAMPLE_MS = 5000;
const FIELD = ["random:count=20", "level-k:noise=0.2,count=90", "last:noise=0.2,count=90"];
const median = (values) => Math.round([...values].sort((a, b) => a - b)[values.length >> 1]);

/** From the start of navigation until the charts of all 1700 rounds are on the screen, with an empty cache. */
async function opening(server, browser, scoring) {
  const id = `hall-${scoring}`;
  const route = await server.league(id, { rounds: 1700, scoring, bots: FIELD });
  await server.call("POST", `${route}/start`);
  while ((await server.call("GET", route)).state !== "finished") await sleep(500);
  const times = [];
  for (let run = 0; run < 5; run++) {
    // A new process has read nothing yet.
    await server.kill();
    await server.run();
    const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
    await page.goto(`${server.url}/leagues/${id}`, { waitUntil: "commit" });
    const drawn = await page.waitForFunction(
      () => document.querySelector(".race canvas")?.width > 300 && performance.now(),
    );
    times.push(await drawn.jsonValue());
    await page.close();
  }
  console.log(`Opening at round 1700, 200 players, ${scoring} scoring: median ${median(times)} ms of 5`);
}

async function roundsPerSecond(server, route, meanwhile) {
  const played = async () => (await server.call("GET", route)).played;
  const [before, began] = [await played(), performance.now()];
  const outcome = await meanwhile();
  return [Math.round((1000 * ((await played()) - before)) / (performance.now() - began)), outcome];
}

async function smoothness(server, browser) {
  const route = await server.league("fast", { rounds: 0, bots: ["random:count=2", "last:noise=0.2,count=4"] });
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  await page.goto(`${server.url}/leagues/fast`);
  await server.call("POST", `${route}/start`);
  await until("a long history", async () => (await server.call("GET", route)).played > 5000);
  const frameGaps = async (ms) => {
    const times = [await new Promise(requestAnimationFrame)];
    while (times.at(-1) - times[0] < ms) times.push(await new Promise(requestAnimationFrame));
    return times.slice(1).map((time, index) => time - times[index]);
  };
  const [rate, gaps] = await roundsPerSecond(server, route, () => page.evaluate(frameGaps, SAMPLE_MS));
  console.log(
    `At ${rate} rounds a second: ${Math.round((1000 * gaps.length) / SAMPLE_MS)} frames a second, longest ${Math.round(Math.max(...gaps))} ms`,
  );
  await page.close();
  await server.call("POST", `${route}/stop`);
}

async function audience(server) {
  const route = await server.league("watched", { rounds: 0, bots: FIELD });
  await server.call("POST", `${route}/start`);
  const [alone] = await roundsPerSecond(server, route, () => sleep(SAMPLE_MS));
  const headers = {
    connection: "upgrade",
    upgrade: "websocket",
    "sec-websocket-version": 13,
    "sec-websocket-key": "A".repeat(22) + "==",
  };
  const watch = async () =>
    (await once(http.get(`${server.url}${route}/watch?marks=true`, { headers }), "upgrade"))[1].resume();
  const sockets = await Promise.all(Array.from({ length: 200 }, watch));
  const received = () => sockets.reduce((sum, socket) => sum + socket.bytesRead, 0);
  await sleep(2000);
  const before = received();
  const [watched] = await roundsPerSecond(server, route, () => sleep(SAMPLE_MS));
  const megabytes = ((received() - before) / SAMPLE_MS / 1000).toFixed(1);
  console.log(
    `200 players: ${alone} rounds a second unwatched, ${watched} with 200 spectators, who are sent ${megabytes} MB a second in all`,
  );
  for (const socket of sockets) socket.destroy();
}

const [server, browser] = await Promise.all([Server.start(), launch()]);
try {
  await opening(server, browser, "winner");
  await opening(server, browser, "classic");
  await smoothness(server, browser);
  await audience(server);
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
