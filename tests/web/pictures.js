// Makes the manual's pictures again, by playing a small term on the built server: node tests/web/pictures.js
// It needs pngquant, and bubblewrap for the runner. The class is made up.
import { execFileSync } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { PROJECTOR, launch, press, upload } from "./support/browser.js";
import { ORGANISER, Server, until } from "./support/server.js";

const DOCS = new URL("../../docs/", import.meta.url);
const LAPTOP = { viewport: { width: 1100, height: 760 } };
const FIRST_ANSWERS = [50, 31, 19, 30, 12, 42, 31, 22, 25, 66, 33, 10];
const NUMBERS = FIRST_ANSWERS.map((_, index) => String(2001 + index));
const CLASS_LIST = ["Student ID,Name", ...NUMBERS.map((number, index) => `${number},Student ${index + 1}`)].join("\n");
/** Charts are drawn a moment after their data has come. */
const SETTLING_MS = 1500;

const server = await Server.start("--runner");
const browser = await launch();

async function open(address, device = LAPTOP) {
  const page = await browser.newPage({ colorScheme: "light", ...device, baseURL: server.url });
  await page.goto(address);
  return page;
}

/** Saves a page, or a part of one, once `awaited` is there. Few colours keep the repository small. */
async function picture(name, subject, awaited) {
  await awaited.first().waitFor();
  await sleep(SETTLING_MS);
  const input = await subject.screenshot({ animations: "disabled" });
  await writeFile(new URL(`pictures/${name}.png`, DOCS), execFileSync("pngquant", ["--strip", "64", "-"], { input }));
}

async function finished(route) {
  await until(`the end of ${route}`, async () => (await server.call("GET", route)).state === "finished");
}

async function board() {
  const followers = ["average:noise=0.2,count=4", "last:noise=0.2,count=4", "level-k:noise=0.2,count=3"];
  const bots = ["two-stage", "learner", "analog", "random", "spiker:noise=0.1", ...followers];
  const route = await server.league("week-3", { bots, rounds: 1700 });
  await server.call("POST", `${route}/start`);
  await until("round 1000", async () => (await server.call("GET", route)).played >= 1000);
  await server.call("PATCH", route, { pace_ms: 100 });
  const page = await open("/leagues/week-3", { ...PROJECTOR, colorScheme: "dark" });
  await picture("board", page, page.locator(".race canvas"));
  await page.close();
  await server.call("DELETE", `${route}?confirm=week-3`);
}

/** Returns the students' tokens. */
async function course() {
  await server.call("POST", "/v1/courses", { id: "se" });
  const page = await open(`/organiser?course=se#token=${ORGANISER}`);
  await press(page, "Import a class list…");
  await upload(page, "Choose a file", "class.csv", CLASS_LIST);
  await picture("class-list", page.getByRole("dialog"), page.getByRole("row", { name: "Student 12" }));
  await page.close();
  const { players } = await server.call("POST", "/v1/courses/se/roster", CLASS_LIST);
  return players.map(({ token }) => token);
}

async function lesson(tokens) {
  const presets = await server.call("GET", "/v1/presets");
  const { settings } = presets.presets.find(({ name }) => name === "by-hand");
  const route = await server.league("week-1", { ...settings, course: "se", entry: "roster" });
  await server.call("POST", `${route}/start`);
  for (const [index, token] of tokens.entries()) {
    await server.call("POST", `${route}/submissions`, { round: 1, numbers: [FIRST_ANSWERS[index]] }, token);
  }
  await until("round 1", async () => (await server.call("GET", route)).played === 1);
  const page = await open("/leagues/week-1", PROJECTOR);
  await picture("round", page, page.locator("canvas"));
  await server.call("POST", `${route}/stop`);
  await page.goto("/leagues/week-1/debrief");
  await picture("debrief", page, page.locator("main svg, main img"));
  await page.close();
}

/** A bot that plays the mean of the last `window` Gs, times `scale`. */
function botText(window, scale) {
  return `import gnumber


def choose(history):
    recent = history.g[-${window}:] or [20]
    print("recent Gs:", [round(g, 2) for g in recent])
    return ${scale} * sum(recent) / len(recent)


gnumber.main(choose)
`;
}

async function handIns(tokens) {
  await server.call("POST", "/v1/contests", { id: "cup", play: "hosted", course: "se", heats: 4, seed: 1 });
  for (const [index, token] of tokens.entries()) {
    const [{ seat }] = (await server.call("GET", "/v1/home", undefined, token)).contests;
    const text = botText(1 + (index % 3), (0.88 + 0.02 * index).toFixed(2));
    await server.call("PUT", `/v1/contests/cup/players/${seat}/code?filename=bot.py`, text, token);
  }
  await until("the ladder", async () => {
    const { rankings } = await server.call("GET", "/v1/contests/cup/rankings");
    return rankings.every(({ leagues }) => leagues === 4);
  });
  const desk = await open(`/organiser?contest=cup#token=${ORGANISER}`);
  await picture("hand-ins", desk, desk.locator(".hand-in tbody tr"));
  await desk.close();
}

async function workbench(token) {
  const page = await open(`/home#token=${token}`);
  await picture("home", page, page.locator(".latest .badge"));
  await page.close();
}

async function final() {
  await server.call("POST", "/v1/contests/cup/start");
  await finished("/v1/contests/cup");
  const page = await open("/contests/cup", PROJECTOR);
  await picture("final", page, page.locator("tbody tr"));
  await page.close();

  const desk = await open(`/organiser?contest=cup#token=${ORGANISER}`);
  const dialog = desk.getByRole("dialog");
  await press(desk, "Marks for your gradebook…");
  await upload(dialog, "Choose the gradebook", "gradebook.csv", CLASS_LIST);
  await dialog.getByRole("combobox", { name: "Column" }).fill("Bot contest");
  await dialog.getByRole("textbox", { name: "Points" }).fill("10");
  await press(dialog, "Show the marks");
  await picture("marks", dialog, dialog.getByRole("button", { name: "Save the filled gradebook" }));
  await desk.close();
}

try {
  await mkdir(new URL("pictures/", DOCS), { recursive: true });
  await board();
  const tokens = await course();
  await lesson(tokens);
  await handIns(tokens);
  await workbench(tokens[0]);
  await final();
} finally {
  await browser.close();
  await server.stop();
}
