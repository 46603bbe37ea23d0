// A course, from the organiser's page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, classroom, fitsItsWidth, press, shows, slips, upload } from "./support/browser.js";
import { ORGANISER } from "./support/server.js";

const room = classroom();
const organiser = (t, query, options) => room.open(t, `/organiser?${query}#token=${ORGANISER}`, options);

const LIST = `Name,Student ID,Display name,Section,Team
Ada Lovelace,007,owl,Mon,
Bob Wu,008,bat,Mon,
Cy Ng,009,cod,Tue,
`;
const TEAMS = "Name,Student ID,Team\nAda Li,007,Reds\nBob Wu,008,Reds\nCy Ng,009,Blues\n";

/** Makes a course, and returns its students' tokens in the list's order. */
async function course(id, list, query = "") {
  await room.server.call("POST", "/v1/courses", { id });
  const { players } = await room.server.call("POST", `/v1/courses/${id}/roster${query}`, list);
  return players.map(({ token }) => token);
}

/** What a token's home lists, by name. */
async function seatsOf(token) {
  const { leagues, contests } = await room.server.call("GET", "/v1/home", undefined, token);
  return [...leagues, ...contests].map(({ id, name }) => `${id} ${name}`).sort();
}

/** The cells of the students' table, without the buttons. */
function rows(page) {
  return page.locator(".players tbody tr > :not(.actions, .students)");
}

test("one import serves a section's lesson and the whole course's final, and a latecomer gets one link", async (t) => {
  const page = await organiser(t, "");
  await press(page, "+ New course");
  await page.getByLabel("Name").fill("autumn");
  await press(page, "Create the course");
  await press(page, "Import a class list…");
  await upload(page, "Choose a file", "class.csv", LIST);
  await shows(page.getByRole("row", { name: "Cy Ng" }).last(), ["Cy Ng 009 Tue cod New"]);
  await press(page, "Seat 3 students");
  const tokens = new Map(await slips(page));
  await shows(page.locator(".players h2"), ["3 students in 2 sections"]);
  await shows(rows(page), ["bat", "Mon", "", "owl", "Mon", "", "cod", "Tue", ""]);
  assert.doesNotMatch(await page.locator("main").innerText(), /Lovelace|007/);

  await press(page, "A league for this course…");
  await page.getByLabel("Name", { exact: true }).fill("monday");
  await page.getByText("By hand").click();
  await page.getByRole("combobox", { name: "Section" }).selectOption("Mon");
  await press(page, "Create the league");
  await shows(
    page.locator(".roster-notes"),
    /^The students are the section Mon of the course autumn.*the whole course/,
  );
  await shows(page.locator(".new-tokens strong"), ["3 new tokens not yet saved or printed"]);
  assert.equal((await room.server.call("GET", "/v1/leagues/monday")).entry, "roster");
  await page.locator(".roster-notes").getByRole("link", { name: "autumn" }).click();
  await press(page, "A contest for this course…");
  await page.getByLabel("Name", { exact: true }).fill("final");
  await press(page, "Create the contest");
  await shows(page.locator(".players h2"), ["3 players"]);
  assert.deepEqual(await seatsOf(tokens.get("owl")), ["final owl", "monday owl"]);
  assert.deepEqual(await seatsOf(tokens.get("cod")), ["final cod"]);

  await page.locator(".sidebar").getByRole("link", { name: "autumn" }).click();
  await shows(page.locator(".tournaments a"), ["monday", "final"]);
  await press(page, "Add a student…");
  await page.getByRole("dialog").getByLabel("Real name").fill("Di Late");
  await page.getByRole("dialog").getByLabel("Section").fill("Mon");
  await page.keyboard.press("Enter");
  const [[name, token]] = await slips(page);
  assert.deepEqual(await seatsOf(token), [`final ${name}`, `monday ${name}`]);

  await page.setViewportSize(PHONE.viewport);
  await fitsItsWidth(page);
  assert(await page.locator(".players .scroller").evaluate((list) => list.scrollWidth <= list.clientWidth));
});

test("a student is corrected, moved, removed and restored, and gets a new token", async (t) => {
  const [ada] = await course("edits", LIST);
  await room.server.league("edits-tue", { course: "edits", section: "Tue" });
  const page = await organiser(t, "course=edits", { expected: /400|409/ });
  const dialog = page.getByRole("dialog");
  await page.getByLabel("Show real names").check();

  await press(page, "Edit: owl");
  await dialog.getByLabel("Real name").fill("Ada King");
  await dialog.getByLabel("Section").fill("Tue");
  await dialog.getByLabel("Display name").fill("bat");
  await press(dialog, "Save");
  await shows(dialog.getByRole("alert"), /bat/);
  await dialog.getByLabel("Display name").fill("<b>elk");
  await press(dialog, "Save");
  await shows(page.getByRole("row", { name: "King" }), /^<b>elk Ada King · 007 Tue/);
  assert.deepEqual(await seatsOf(ada), ["edits-tue <b>elk"]);

  await press(page, "Remove: <b>elk");
  await shows(dialog, /in every league and contest of the course edits/);
  await press(dialog, "Remove");
  await shows(page.locator(".players h2"), /^2 students/);
  await assert.rejects(seatsOf(ada));
  await page.getByLabel("Show real names").uncheck();
  assert.doesNotMatch(await page.locator(".players").innerText(), /elk/);
  await press(page, "Restore: (removed)");
  await shows(page.locator(".players h2"), /^3 students/);
  assert.deepEqual(await seatsOf(ada), ["edits-tue <b>elk"]);

  await press(page, "New token: <b>elk");
  await press(dialog, "Make a new token");
  const [[, token]] = await slips(page);
  assert.deepEqual(await seatsOf(token), ["edits-tue <b>elk"]);
  await assert.rejects(seatsOf(ada));
  await shows(page.locator(".log"), /real name/);
});

test("a student changes team, and a whole team is renamed, removed and restored", async (t) => {
  const [ada, bob] = await course("teams", TEAMS, "?teams=true");
  await room.server.league("teams-1", { course: "teams" });
  const page = await organiser(t, "course=teams");
  const dialog = page.getByRole("dialog");
  const teams = page.locator(".teams tbody tr > :not(.actions)");
  await shows(teams, ["Blues", "1", "Reds", "2"]);
  await page.getByLabel("Show real names").check();
  await press(page.getByRole("row", { name: "Bob Wu" }), "Edit");
  await dialog.getByLabel("Team").fill("Blues");
  await press(dialog, "Save");
  await shows(teams, ["Blues", "2", "Reds", "1"]);

  await press(page, "Rename: Blues");
  await dialog.getByLabel("New name").fill("Greens");
  await press(dialog, "Rename");
  await press(page, "Remove: Greens");
  await shows(dialog, /All 2 members stop playing/);
  await press(dialog, "Remove");
  await shows(page.locator(".players h2"), ["1 student"]);
  await assert.rejects(seatsOf(bob));
  await press(page.locator(".teams"), "Restore");
  await shows(page.locator(".players h2"), ["3 students"]);
  assert.deepEqual(await seatsOf(bob), ["teams-1 Greens"]);
  assert.deepEqual(await seatsOf(ada), ["teams-1 Reds"]);
});

test("a second import remembers the picks, and corrects a name although nobody is new", async (t) => {
  const list = (name) => `Nome,Matricola,Turno\n${name},007,A\nBob Wu,008,B\n`;
  await course("again", list("Adda Lovlace"), "?header_row=1&real_name=1&student_id=2&section=3&show_names=true");
  const page = await organiser(t, "course=again");
  await press(page, "Import a class list…");
  await upload(page, "Choose a file", "class.csv", list("Ada Lovelace"));
  await shows(page.getByRole("dialog").getByRole("listitem"), /corrects "Adda Lovlace" to "Ada Lovelace"/);
  assert.equal(await page.getByRole("combobox", { name: "Section" }).inputValue(), "3");
  assert(await page.getByLabel("Put real names on the board").isChecked());
  await press(page, "Update the students");
  await shows(page.getByRole("dialog"), /^The list is imported/);
  await shows(rows(page), ["Ada Lovelace", "A", "", "Bob Wu", "B", ""]);
});

/** The server gets the next request to this path, but the page does not get the answer. */
function loseNextAnswer(page, path) {
  let isLost = false;
  const lose = async (route) => {
    if (isLost || route.request().method() !== "POST") return route.fallback();
    isLost = true;
    await route.fetch();
    await route.abort();
  };
  return page.route((url) => url.pathname === path, lose);
}

for (const wayOn of ["tries again", "reloads"]) {
  test(`when an import's answer is lost and she ${wayOn}, exactly its students get new tokens`, async (t) => {
    const id = `lost-${wayOn.split(" ")[0]}`;
    const [ada] = await course(id, LIST.split("\n").slice(0, 2).join("\n"));
    await room.server.league(`${id}-1`, { course: id });
    const page = await organiser(t, `league=${id}-1`, { expected: /ERR_FAILED/ });
    await loseNextAnswer(page, `/v1/leagues/${id}-1/roster`);
    await press(page, "Import a class list…");
    await upload(page, "Choose a file", "class.csv", LIST);
    await press(page, "Seat 2 students");
    await shows(page.getByRole("dialog").getByRole("alert"), /Try again/);
    const other = await room.server.call("POST", `/v1/courses/${id}/students`, { name: "elk", student_id: "010" });

    if (wayOn === "reloads") await page.reload();
    else await press(page, "Try again");
    const offer = wayOn === "reloads" ? page.locator(".players") : page.getByRole("dialog");
    await press(offer, "Make 2 new tokens");
    const tokens = new Map(await slips(page));
    tokens.set("owl", ada).set("elk", other.token);
    assert.deepEqual([...tokens.keys()].sort(), ["bat", "cod", "elk", "owl"]);
    for (const [name, token] of tokens) assert.deepEqual(await seatsOf(token), [`${id}-1 ${name}`]);
    await shows(page.locator(".lost-tokens"), []);
  });
}

test("a latecomer whose answer is lost is offered a new token too", async (t) => {
  await course("lost-one", LIST);
  const page = await organiser(t, "course=lost-one", { expected: /ERR_FAILED/ });
  await loseNextAnswer(page, "/v1/courses/lost-one/students");
  await press(page, "Add a student…");
  await page.getByRole("dialog").getByLabel("Display name").fill("elk");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("dialog").getByRole("alert"), /Try again/);
  await press(page, "Cancel");
  await press(page, "Make 1 new token");
  assert.deepEqual([...new Map(await slips(page)).keys()], ["elk"]);
});

test("unsaved tokens outlast the league that they were made in, and go when the course is deleted", async (t) => {
  const [ada] = await course("doomed", LIST);
  await room.server.league("doomed-1", { course: "doomed" });
  await room.server.league("doomed-2", { course: "doomed" });
  const page = await organiser(t, "league=doomed-1", { expected: /404/ });
  async function deleteForGood(id, loss) {
    await press(page, "Delete…");
    await shows(page.getByRole("dialog"), loss);
    await page.getByLabel("Type its name").fill(id);
    await press(page, "Delete for good");
    await shows(page.locator(".create h2"), ["New league"]);
  }
  await press(page, "New token: bat");
  await press(page, "Make a new token");
  await slips(page);
  await deleteForGood("doomed-1", /Its rounds and grades/);
  await page.getByRole("link", { name: "doomed unsaved tokens" }).click();
  await deleteForGood("doomed", /code of its 3 students .*: doomed-2\./);
  await assert.rejects(seatsOf(ada));
  await assert.rejects(room.server.call("GET", "/v1/leagues/doomed-2"));
  await press(page, "Sign out");
  await page.getByRole("heading", { name: "Sign in" }).waitFor();
});
