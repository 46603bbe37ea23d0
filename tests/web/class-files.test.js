// A class list on its way in, and marks on their way out.
import assert from "node:assert/strict";
import { test } from "node:test";
import { classroom, press, saved, shows, upload } from "./support/browser.js";
import { ORGANISER } from "./support/server.js";

const room = classroom();
const organiser = (t, id, options) => room.open(t, `/organiser?league=${id}#token=${ORGANISER}`, options);

test("pasted rows with unknown headings are seated once their columns are picked, and again after changes", async (t) => {
  const route = await room.server.league("pasted", { entry: "roster" });
  const page = await organiser(t, "pasted");
  const dialog = page.getByRole("dialog", { name: "Import a class list" });
  await press(page, "Import a class list…");
  await dialog
    .getByLabel("Or paste")
    .fill("Cognome\tNome\tMatricola\tSquadra\nLi\tAda\t007\tOwls\nWu\t<b>Bob\t008\tOwls\nNg\tCy\t009\tBats");
  await shows(dialog.locator(".outcome-of-file .problem"), /no known heading says what they are\. Pick them, or/);
  assert(await dialog.getByRole("button", { name: "Seat them" }).isDisabled());
  for (const [label, choice] of [
    ["Header", "1"],
    ["Real name", "2"],
    ["Family name", "1"],
    ["Student number", "3"],
    ["Team", "4"],
  ]) {
    const answered = page.waitForResponse(/preview/);
    await dialog.getByRole("combobox", { name: new RegExp(`^${label}`) }).selectOption(choice);
    await (await answered).finished();
  }
  await shows(dialog.getByRole("status"), ["3 new students, in 2 new seats."]);
  await shows(dialog.getByRole("row", { name: "Bob Wu" }), ["<b>Bob Wu 008 Owls New"]);
  assert.equal((await room.server.call("GET", route)).seats, 0);
  await press(dialog, "Seat 3 students");
  const tokens = await saved(page, page.getByRole("button", { name: "Save for Excel" }));
  assert.deepEqual([tokens.name, String(tokens.bytes.subarray(0, 2))], ["pasted-tokens.xlsx", "PK"]);
  await page.keyboard.press("Escape");

  await press(page, "Import a class list…");
  await upload(dialog, "Choose a file", "later.csv", "name,id\nAda Li,007\nBob Wu,008\nDi Ho,010");
  await shows(dialog.getByRole("status"), ["1 new student. Keeping their seats and tokens: 2. Not on this list: 1."]);
  await dialog.getByLabel("Remove those").check();
  await press(dialog, "Seat 1 student and remove 1");
  await page.getByText("Removed: Cy Ng, 009.").waitFor();
  const { players } = await room.server.call("GET", `${route}/roster`);
  assert.deepEqual(
    players.filter(({ removed }) => removed).map(({ name }) => name),
    ["Bats"],
  );
});

test("marks are shown before the gradebook is saved, and never beside other settings", async (t) => {
  const { play } = await room.server.table("marked", ["Ada Li", "Bob Wu", "stranger"], { rounds: 1 });
  await play([20, 90, 90]);
  const page = await organiser(t, "marked", { expected: /400/ });
  const dialog = page.getByRole("dialog");
  const gradebook = (ada, bob) =>
    `First name;Surname;Quiz: Cup (Real)\r\nAda;Li;${ada}\r\nBob;Wu;${bob}\r\nZoë;Ut;2,5\r\n`;
  await press(page, "Marks for your gradebook…");
  await upload(dialog, "Choose the gradebook", "book.csv", gradebook("-", "-"));
  await dialog.getByRole("combobox", { name: "Column" }).fill("Cup");
  await press(dialog, "Show the marks");
  await shows(dialog.getByRole("alert"), /“Points”: The gradebook does not say what/);
  await dialog.getByRole("textbox", { name: "Points" }).fill("10");
  await dialog.getByLabel("Floor").fill("11");
  await press(dialog, "Show the marks");
  await shows(dialog.getByRole("alert"), /“Floor”: The floor must be from 0 to the points, which are 10/);
  await dialog.getByLabel("Floor").fill("6,5");
  await press(dialog, "Show the marks");
  await shows(dialog.getByRole("status"), ["2 marks in the column “Quiz: Cup (Real)”."]);
  await shows(dialog.getByRole("listitem"), [
    "No match, so left as it was: row 4, Zoë Ut.",
    "Not found in the gradebook: stranger, whose mark is 6.5.",
    "Marks rise evenly from 6.5 for the score 0 to 10 for the score 1.",
    "Players who were on no class list are matched by the names that they chose. Anyone could take any.",
  ]);
  const height = async (title) => (await dialog.getByTitle(title).boundingBox()).y;
  assert.ok((await height("Ada Li: score 1, mark 10")) < (await height("Bob Wu: score 0, mark 6.5")));
  const save = dialog.getByRole("button", { name: "Save the filled gradebook" });
  const filled = await saved(page, save);
  assert.deepEqual([filled.name, String(filled.bytes)], ["book-marks.csv", gradebook("10", "6,5")]);
  await dialog.getByLabel("Points").fill("20");
  assert.equal(await save.count(), 0);
});
