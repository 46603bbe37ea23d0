// Code that is typed into the page is not lost, and hides nothing newer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { classroom, press, shows, upload } from "./support/browser.js";

const room = classroom();

async function editor(t, id) {
  await room.server.call("POST", "/v1/contests", { id, play: "hosted" });
  const { link } = await room.server.call("POST", `/v1/contests/${id}/players`, { name: "ada" });
  const page = await room.open(t, link);
  await press(page, "Type it in Python…");
  return { page, box: page.getByLabel("Python code"), source: page.getByRole("dialog").getByRole("status") };
}

test("a draft outlasts a reload, until it is handed in", async (t) => {
  const { page, box, source } = await editor(t, "kept");
  await box.fill("print(20)");
  await page.reload();
  await press(page, "Type it in Python…");
  assert.equal(await box.inputValue(), "print(20)");
  await shows(source, /^This is your draft/);
  await press(page, "Hand in");
  await shows(page.locator(".latest"), /Version 1/);
  await press(page, "Type it in Python…");
  await shows(source, ["This is version 1."]);
});

test("a cancelled draft does not hide a newer upload, and can still be opened", async (t) => {
  const { page, box, source } = await editor(t, "newer");
  await box.fill("old = 1");
  await press(page, "Cancel");
  await upload(page, "Choose a file or a zip…", "bot.py", "new = 2");
  await shows(page.locator(".latest"), /Version 1/);
  await press(page, "Type it in Python…");
  assert.equal(await box.inputValue(), "new = 2");
  await press(page, "Open my draft");
  assert.equal(await box.inputValue(), "old = 1");
  await shows(source, /^This draft is older than version 1/);
});

test("the starter names this server, lines are numbered, and Enter and Backspace keep the indent", async (t) => {
  const { page, box } = await editor(t, "indents");
  assert((await box.inputValue()).includes(`server="${room.server.url}"`));
  await box.fill("");
  await box.pressSequentially("def f():  # notes\nif a:\nreturn 1\nwhile b:\nc\n");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("d");
  assert.equal(
    await box.inputValue(),
    "def f():  # notes\n    if a:\n        return 1\n    while b:\n        c\n    d",
  );
  await shows(page.locator(".line-numbers"), ["1 2 3 4 5 6"]);
});

test("Tab indents and can be undone, and Esc and then Tab leave the editor", async (t) => {
  const { page, box } = await editor(t, "tabs");
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
    return box.inputValue();
  };
  await box.fill("if a:\n");
  assert.equal(await keys("Tab", "b", "Space", "c"), "if a:\n    b c");
  assert.equal(await keys("ControlOrMeta+a", "Tab"), "    if a:\n        b c");
  assert.equal(await keys("Shift+Tab", "Shift+Tab"), "if a:\nb c");
  assert.equal(await keys("ControlOrMeta+z"), "if a:\n    b c");
  await shows(page.locator(".latest"), ["Nothing has been handed in."]);

  await keys("Escape", "Tab");
  await shows(page.locator(":focus"), ["Hand in"]);
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await box.waitFor({ state: "detached" });
});
