// Each reader gets her own language, and a Chinese page is Chinese throughout.
import assert from "node:assert/strict";
import { hostname } from "node:os";
import { test } from "node:test";
import { CHINESE, PHONE, classroom, fitsItsWidth, press, saved, shows, upload } from "./support/browser.js";
import { untranslated } from "./support/language.js";
import { noteCanvasText } from "./support/layout.js";
import { ORGANISER, SLOW, until } from "./support/server.js";

const room = classroom("--runner");
/** What Chinese too writes in Latin letters. The tests' own players and leagues have no English word in their names. */
const NAMES = [
  "gnumber serve runner main final return API CSV JSON Lines TOML MiB zip xls xlsx ods",
  "Python JavaScript Java Rust Julia Excel Canvas Moodle Brightspace Blackboard Ctrl Enter Esc Shift Tab",
].flatMap((line) => line.split(" "));
const STUDENTS = ["王小明", "李华", "张伟"];
const CLASS_LIST = `学号,姓名,昵称\n${STUDENTS.map((name, index) => `${2001 + index},${name},${name}`).join("\n")}`;

function open(t, address, options) {
  return room.open(t, address, { ...CHINESE, script: noteCanvasText, ...options });
}

/** The names that depend on the server: of its built-in bots, its machine and its runner's packages. */
async function serverNames() {
  const { bots } = await room.server.call("GET", "/v1/bots");
  const { python_packages } = await room.server.call("GET", "/v1/runners");
  return [hostname(), ...[...bots, ...python_packages].map(({ name }) => name)];
}

/** Checks the whole page, once the part that comes last is there. */
async function readsAsChinese(page, awaited) {
  await page.locator(awaited).first().waitFor();
  const names = [...NAMES, ...(await serverNames())];
  assert.deepEqual(await page.evaluate(untranslated, names), [], `${page.url()} at ${awaited}`);
  await fitsItsWidth(page);
}

async function visit(page, address, awaited) {
  await page.goto(address);
  await readsAsChinese(page, awaited);
}

/** A button whose label ends in an ellipsis opens a dialog, unless it leads to the form for a new league or contest. */
async function dialogsReadAsChinese(page) {
  const labels = await page.getByRole("button", { name: /…$/ }).and(page.locator("button:enabled")).allInnerTexts();
  const address = page.url();
  for (const label of new Set(labels)) {
    await page.getByRole("button", { name: label, exact: true }).first().click();
    await until(label, async () => page.url() !== address || (await page.getByRole("dialog").count()));
    await readsAsChinese(page, page.url() === address ? "dialog" : "main form");
    if (page.url() === address) await page.keyboard.press("Escape");
    else await page.goBack();
  }
}

test("a page follows the browser until the switch is used, and then remembers it", async (t) => {
  const { play } = await room.server.table("a1", STUDENTS);
  const projector = await open(t, "/leagues/a1");
  const phone = await open(t, "/leagues/a1", PHONE);
  await phone.getByLabel("语言").selectOption("en");
  await play([10, 20, 30]);
  await shows(projector.locator(".round-numbers h2"), ["第 1 回合"]);
  await shows(phone.locator(".round-numbers h2"), ["Round 1"]);

  await phone.goto("/");
  await shows(phone.locator("main h1"), ["Guess what everyone else will guess."]);
  assert.equal(await phone.locator("html").getAttribute("lang"), "en");
  assert((await phone.evaluate(untranslated, NAMES)).includes("Write a bot"), "English is found where there is some");
});

test("the Enter that ends a word of an input method sends nothing", async (t) => {
  const route = await room.server.league("a2");
  const phone = await open(t, "/leagues/a2/play", PHONE);
  await phone.locator(".sign-in input").focus();
  const keyboard = await phone.context().newCDPSession(phone);
  await keyboard.send("Input.imeSetComposition", { text: "wang", selectionStart: 4, selectionEnd: 4 });
  await phone.keyboard.press("Enter");
  await phone.keyboard.insertText("王");
  await phone.keyboard.press("Enter");
  await phone.locator(".turn").waitFor();
  const { players } = await room.server.call("GET", `${route}/roster`);
  assert.deepEqual(
    players.map(({ name }) => name),
    ["王"],
  );
});

test("a league is Chinese from its lobby to its marks", async (t) => {
  const { tokens, play } = await room.server.table("a3", STUDENTS, { rounds: 3 });
  const projector = await open(t, "/", { expected: /400/ });
  const phone = await open(t, "/home", { ...PHONE, expected: /40\d/ });
  const desk = await open(t, `/organiser?league=a3#token=${ORGANISER}`);
  await readsAsChinese(projector, ".league");
  await readsAsChinese(phone, ".sign-in");
  await visit(projector, "/leagues/a3", ".qr");
  await visit(phone, "/organiser", ".sign-in");
  await visit(phone, "/leagues/a3/play", ".sign-in");
  await phone.locator(".sign-in input").fill(STUDENTS[0]);
  await phone.keyboard.press("Enter");
  await readsAsChinese(phone, ".problem:text('王小明')");
  await readsAsChinese(desk, "tbody tr");

  await play([20, 50, 31]);
  await readsAsChinese(projector, ".outcome :text('王小明')");
  await visit(phone, `/home#token=${tokens[0]}`, ".own");
  await visit(phone, "/leagues/a3/play", ".turn input");
  await visit(phone, "/leagues/a3", ".rankings tbody tr");
  await desk.reload();
  await readsAsChinese(desk, "tbody tr");
  await dialogsReadAsChinese(desk);

  await play([10, 18, 12], [5, 9, 70]);
  await readsAsChinese(projector, ".verdict");
  await visit(phone, "/leagues/a3/players/0", ".advice strong");
  await visit(projector, "/leagues/a3/replay?round=2", ".rankings tbody tr");
  await visit(phone, "/leagues/a3/replay?round=2", ".rankings tbody tr");
  await visit(phone, "/leagues/a0", "main h2");
  await visit(phone, "/leagues/a3/debrief", ".screen");
  await visit(projector, "/leagues/a3/debrief", ".screen");
  const report = await saved(projector, projector.getByRole("link", { name: "报告" }));
  await projector.goto("about:blank");
  await projector.setContent(String(report.bytes));
  await readsAsChinese(projector, "h2");
  await visit(projector, "/replay", "main .button");
  await upload(projector, "选择文件", "1.csv", "姓名,数字\n王小明,20\n李华,33\n张伟,50");
  await readsAsChinese(projector, "dialog .file-notes");

  await press(desk, "填写成绩册…");
  await upload(desk, "选择成绩册", "1.csv", CLASS_LIST);
  await desk.locator("dialog input[list]").fill("作业");
  await desk.getByRole("textbox", { name: "满分" }).fill("10");
  await press(desk, "显示成绩");
  await readsAsChinese(desk, ".marks-plot");
});

test("a course is Chinese from its class list to its slips", async (t) => {
  await room.server.call("POST", "/v1/courses", { id: "b1" });
  const desk = await open(t, `/organiser?course=b1#token=${ORGANISER}`, PHONE);
  await press(desk, "导入名单…");
  await upload(desk, "选择文件", "1.csv", CLASS_LIST);
  await readsAsChinese(desk, "dialog [role=status]");
  await press(desk, "导入 3 名学生");
  await desk.locator("dialog summary").click();
  await readsAsChinese(desk, "dialog .slip");
  await desk.keyboard.press("Escape");
  await readsAsChinese(desk, "tbody tr");
  await dialogsReadAsChinese(desk);
  await press(desk, "助教");
  await readsAsChinese(desk, "main form");
});

test("a contest is Chinese from a hand-in to the podium", SLOW, async (t) => {
  const league = { rounds: 5, wildcard: 0, bots: [], deadline_ms: 30_000 };
  const settings = { id: "c1", play: "hosted", heats: 2, min_seats: 0, closes_at: "2999-01-01T00:00:00Z", league };
  await room.server.call("POST", "/v1/contests", settings);
  const route = "/v1/contests/c1";
  const { players } = await room.server.call("POST", `${route}/roster`, CLASS_LIST);
  const bot = (number) => `import gnumber\n\ngnumber.main(lambda history: ${number})\n`;
  const phone = await open(t, `/home#token=${players[0].token}`, PHONE);
  await readsAsChinese(phone, ".hand-in");
  await upload(phone, /zip/, "bot.py", bot("None"));
  await readsAsChinese(phone, ".latest [data-state=failed]");
  await upload(phone, /zip/, "bot.py", bot(200));
  await readsAsChinese(phone, ".latest :text('返回了 200')");
  await upload(phone, /zip/, "bot.py", bot(20));
  await readsAsChinese(phone, ".latest [data-state=ready]");
  await press(phone, /Python.*…/);
  await press(phone, "试运行");
  await readsAsChinese(phone, ".first-league");
  const replay = await phone.getByRole("dialog").getByRole("link", { name: "回放" }).getAttribute("href");
  await visit(phone, replay, ".own-rounds .own");
  await phone.goto("/home");
  const projector = await open(t, "/contests/c1");
  await readsAsChinese(projector, ".rankings tbody tr");
  const desk = await open(t, `/organiser?contest=c1#token=${ORGANISER}`);
  await readsAsChinese(desk, ".hand-in tbody tr");
  await dialogsReadAsChinese(desk);

  await room.server.call("POST", `${route}/start`);
  await readsAsChinese(projector, ".podium");
  await readsAsChinese(phone, ".own .look-back");
  await visit(phone, "/contests/c1", ".podium");
  await visit(phone, "/contests/c1/play", ".turn");
  await desk.reload();
  await readsAsChinese(desk, ".hand-in tbody tr");
});
