// The system's Chromium, with every complaint of a page kept for the test to see.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before } from "node:test";
import { chromium } from "playwright-core";
import { EVERY_CASE, PATIENCE_MS, Server, onPath, until } from "./server.js";

export const PROJECTOR = { viewport: { width: 1280, height: 720 } };
export const PHONE = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true, deviceScaleFactor: 2 };
export const CHINESE = { locale: "zh-CN" };
/** What a page logs while its server is down. */
export const SERVER_GONE = /WebSocket|ERR_CONNECTION|ERR_EMPTY_RESPONSE/;
/** The screens on which every layout is checked. */
export const SCREENS = EVERY_CASE
  ? [PROJECTOR, PHONE, { ...PROJECTOR, ...CHINESE }, { ...PHONE, ...CHINESE }]
  : [PROJECTOR, { ...PHONE, ...CHINESE }];

export function launch(...flags) {
  // The headless shell opens no window for each profile, which makes the tests about twice as fast.
  const names = process.env.CHROMIUM ? [process.env.CHROMIUM] : ["chromium-headless-shell", "chromium"];
  const executablePath = names.map(onPath).find(Boolean);
  assert(executablePath, `${names.at(-1)} is not on the PATH. Install Chromium, or set CHROMIUM.`);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", ...flags] });
}

/** Each of a page's many requests then costs less. */
const FEWER_PROCESSES = ["--in-process-gpu", "--enable-features=NetworkServiceInProcess2"];

// The files that run at the same time share one browser.
let sharedBrowser;
let openRooms = 0;

/** A server with these flags and a browser, for the tests of one file. */
export function classroom(...flags) {
  let browser;
  const room = {
    /**
     * Opens a page in a browser profile of its own. The test fails if the page logs an error that `expected` does not
     * match, or asks another host for anything. `script` runs in the page before its own.
     */
    async open(test, address, { expected = /$^/, script, ...device } = PROJECTOR) {
      const context = await browser.newContext({ ...PROJECTOR, ...device, baseURL: room.server.url });
      context.setDefaultTimeout(PATIENCE_MS);
      const complaints = [];
      context.on(
        "console",
        (message) => message.type() === "error" && !expected.test(message.text()) && complaints.push(message.text()),
      );
      context.on("weberror", (error) => complaints.push(error.error().stack));
      context.on(
        "request",
        (request) => new URL(request.url()).origin !== room.server.url && complaints.push(request.url()),
      );
      test.after(async () => {
        await context.close();
        assert.deepEqual(complaints, []);
      });
      if (script) await context.addInitScript(script);
      const page = await context.newPage();
      await page.goto(address);
      return page;
    },
  };
  before(async () => {
    if (openRooms++ === 0) sharedBrowser = launch(...FEWER_PROCESSES);
    browser = await sharedBrowser;
    room.server = await Server.start(...flags);
  });
  after(() => Promise.all([--openRooms === 0 && browser?.close(), room.server?.stop()]));
  return room;
}

/** Text as a reader sees it: without direction marks, and with single spaces. */
async function texts(locator) {
  return (await locator.allInnerTexts()).map((text) =>
    text
      .replace(/[\u2068\u2069]/g, "")
      .replace(/\s+/g, " ")
      .trim(),
  );
}

/** Waits until the elements read exactly as the list, or until one of them matches the pattern. */
export async function shows(locator, expected) {
  let seen = [];
  const check = () =>
    Array.isArray(expected) ? assert.deepEqual(seen, expected) : assert.match(seen.join("\n"), expected);
  await until("text", async () => {
    // A page that is being loaded again cannot be read yet.
    const read = await texts(locator).catch(() => null);
    if (!read) return false;
    seen = read;
    return Array.isArray(expected) ? JSON.stringify(seen) === JSON.stringify(expected) : expected.test(seen.join("\n"));
  }).catch(check);
}

/** Opens another tab of the same browser profile. */
export async function newTab(page, address) {
  const tab = await page.context().newPage();
  await tab.goto(address);
  return tab;
}

export function press(scope, name) {
  return scope.getByRole("button", { name }).click();
}

/** Clicks something that saves a file, and returns the file. */
export async function saved(page, locator) {
  const [download] = await Promise.all([page.waitForEvent("download"), locator.click()]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}

export function upload(page, label, name, contents) {
  return page.getByLabel(label).setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(contents) });
}

export async function fitsItsWidth(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert(width <= page.viewportSize().width, `${page.url()} is ${width} pixels wide`);
}

/** Reads the slips of the open dialog as [name, token], and closes it. */
export async function slips(page) {
  const dialog = page.getByRole("dialog", { name: "to hand out" });
  await dialog.getByText("Show on this screen").click();
  await dialog
    .locator(".slip img")
    .first()
    .evaluate((image) => image.decode());
  const lines = await dialog
    .locator(".slip")
    .evaluateAll((all) => all.map((slip) => [...slip.querySelectorAll("dd")].map((dd) => dd.innerText)));
  await press(dialog, "Close");
  return lines.map(([, name, token]) => [name, token]);
}
