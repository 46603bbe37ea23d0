// Makes the manual's pictures again, by playing a small term on the built server: node tests/web/pictures.js
// Each screen is taken in both languages. It needs pngquant, and bubblewrap for the runner. The class is made up.
import { execFileSync } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { PROJECTOR, launch, press, upload } from "./support/browser.js";
import { ORGANISER, PATIENCE_MS, Server, until } from "./support/server.js";

const FOLDERS = { en: "../../docs/pictures/", zh: "../../docs/zh/pictures/" };
const LAPTOP = { viewport: { width: 1280, height: 800 } };
const TALL = { viewport: { width: 1280, height: 1000 } };
const HEATS = 4;
const FIRST_ANSWERS = [50, 31, 19, 30, 12, 42, 31, 22, 25, 66, 33, 10];
const NUMBERS = FIRST_ANSWERS.map((_, index) => String(2001 + index));
const CLASS_LIST = ["Student ID,Name", ...NUMBERS.map((number, index) => `${number},Student ${index + 1}`)].join("\n");
/** Charts are drawn a moment after their data has come. */
const SETTLING_MS = 1500;

const server = await Server.start("--runner");
const browser = await launch();

/**
 * Opens `address` in each language, and saves the page, or the part of it that `prepare` returns. `prepare` is also
 * given a function that translates a label.
 */
async function picture(name, address, device, prepare) {
  for (const [locale, folder] of Object.entries(FOLDERS)) {
    const page = await browser.newPage({ colorScheme: "light", ...device, locale, baseURL: server.url });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(address);
    await page.locator("main > :not(noscript)").first().waitFor({ state: "attached" });
    const label = (id) => page.evaluate(async (id) => (await import("/assets/lib/locale.js")).t(id), id);
    const subject = (await prepare(page, label)) ?? page;
    await sleep(SETTLING_MS);
    const input = await subject.screenshot({ animations: "disabled" });
    await page.close();
    await mkdir(new URL(folder, import.meta.url), { recursive: true });
    // Few colours keep the repository small.
    const small = execFileSync("pngquant", ["--strip", "--nofs", "64", "-"], { input });
    await writeFile(new URL(`${folder}${name}.png`, import.meta.url), small);
  }
}

function showing(selector) {
  return (page) => page.locator(selector).first().waitFor();
}

async function board() {
  const followers = ["average:noise=0.2,count=4", "last:noise=0.2,count=4", "level-k:noise=0.2,count=3"];
  const bots = ["two-stage", "learner", "analog", "average", "random", "spiker:noise=0.1", ...followers];
  const route = await server.league("week-3", { bots, rounds: 1700 });
  await server.call("POST", `${route}/start`);
  await until("round 800", async () => (await server.call("GET", route)).played >= 800);
  await server.call("PATCH", route, { pace_ms: 200 });
  await picture("board", "/leagues/week-3", { ...PROJECTOR, colorScheme: "dark" }, showing(".race canvas"));
  await server.call("DELETE", `${route}?confirm=week-3`);
}

/** Returns the students' tokens. */
async function course() {
  await server.call("POST", "/v1/courses", { id: "se" });
  await picture("class-list", `/organiser?course=se#token=${ORGANISER}`, LAPTOP, async (page, label) => {
    await press(page, await label("Import a class list…"));
    await upload(page, await label("Choose a file"), "class.csv", CLASS_LIST);
    await page.getByRole("row", { name: "Student 12" }).waitFor();
    return page.getByRole("dialog");
  });
  const { players } = await server.call("POST", "/v1/courses/se/roster", CLASS_LIST);
  return players.map(({ token }) => token);
}

async function lesson(tokens) {
  const { presets } = await server.call("GET", "/v1/presets");
  const { settings } = presets.find(({ name }) => name === "by-hand");
  const route = await server.league("week-1", { ...settings, course: "se", entry: "roster" });
  await server.call("POST", `${route}/start`);
  for (const [index, token] of tokens.entries()) {
    await server.call("POST", `${route}/submissions`, { round: 1, numbers: [FIRST_ANSWERS[index]] }, token);
  }
  await server.call("POST", `${route}/close`);
  await picture("round", `/organiser?league=week-1#token=${ORGANISER}`, PROJECTOR, async (page) => {
    await page.locator(".round-button button").waitFor();
    await page.goto("/leagues/week-1");
    await page.locator(".outcome").waitFor();
  });
  await server.call("POST", `${route}/stop`);
  await picture("debrief", "/leagues/week-1/debrief", PROJECTOR, showing("main svg, main img"));
}

/** A bot that plays about `scale` times the last G. */
function botText(scale) {
  return `import random

import gnumber


def choose(history):
    last_g = history.g[-1] if history.g else 20
    number = ${scale.toFixed(2)} * last_g * random.uniform(0.9, 1.1)
    print(f"last G {last_g:.2f}, so I play {number:.2f}")
    return number


gnumber.main(choose)
`;
}

async function handIns(tokens) {
  const contest = { id: "cup", play: "hosted", course: "se", heats: HEATS, group_size: 4, seed: 1 };
  await server.call("POST", "/v1/contests", { ...contest, league: { rounds: 60, bots: ["random:high=40"] } });
  for (const [index, token] of tokens.entries()) {
    const [{ seat }] = (await server.call("GET", "/v1/home", undefined, token)).contests;
    await server.call(
      "PUT",
      `/v1/contests/cup/players/${seat}/code?filename=bot.py`,
      botText(0.1 + 0.08 * index),
      token,
    );
  }
  await until("the ladder", async () => {
    const { rankings } = await server.call("GET", "/v1/contests/cup/rankings");
    return rankings.every(({ leagues }) => leagues === HEATS);
  });
  await picture("hand-ins", `/organiser?contest=cup#token=${ORGANISER}`, LAPTOP, showing(".hand-in tbody tr"));
}

async function workbench(tokens) {
  const home = `/home#token=${tokens.at(-1)}`;
  await picture("home", home, { viewport: { width: 900, height: 640 } }, showing(".latest .badge"));
  await picture("try", `/home#token=${tokens[0]}`, LAPTOP, async (page, label) => {
    await press(page, await label("Type it in Python…"));
    await page.locator("dialog textarea").fill(botText(0.9));
    await page.keyboard.press("Control+Enter");
    await page.locator('.try[data-state="done"]').waitFor();
    return page.getByRole("dialog");
  });
  await picture("replay", home, LAPTOP, async (page) => {
    await page.goto(await page.locator('.hand-in a[href*="replay"]').first().getAttribute("href"));
    await page.locator(".offers button").first().click();
  });
}

async function final() {
  await server.call("POST", "/v1/contests/cup/start");
  await until("the final's end", async () => (await server.call("GET", "/v1/contests/cup")).state === "finished");
  await picture("final", "/contests/cup", PROJECTOR, showing("tbody tr"));
  await picture("marks", `/organiser?contest=cup#token=${ORGANISER}`, TALL, async (page, label) => {
    const dialog = page.getByRole("dialog");
    await press(page, await label("Marks for your gradebook…"));
    await upload(dialog, await label("Choose the gradebook"), "gradebook.csv", CLASS_LIST);
    await dialog.getByRole("combobox").first().fill("Bot contest");
    await dialog.getByRole("textbox").first().fill("10");
    await press(dialog, await label("for a gradebook|Show the marks"));
    await dialog.getByRole("button", { name: await label("Save the filled gradebook") }).waitFor();
    return dialog;
  });
}

try {
  await board();
  const tokens = await course();
  await lesson(tokens);
  await handIns(tokens);
  await workbench(tokens);
  await final();
} finally {
  await browser.close();
  await server.stop();
}
