// What the board says can be read, at every size of league, on a projector and on a phone, in each language.
import assert from "node:assert/strict";
import { test } from "node:test";
import { SCREENS, classroom, shows } from "./support/browser.js";
import { noteCanvasText, unreadable } from "./support/layout.js";
import { EVERY_CASE } from "./support/server.js";

const room = classroom();
const NAMES = [
  "Wolfgang Amadeus Mozart und seine Freunde".slice(0, 40),
  "frost-wren",
  "王小明",
  "Zoë",
  "golden-marmot",
];
const nameOf = (seat) => NAMES[seat] ?? `amber-heron-${seat}`;
/** As a class plays: close together, so that the names compete for one spot. Seat 0 has the longest name, and wins. */
const crowded = (size, round) => Array.from({ length: size }, (_, seat) => 20.25 + round + seat * 0.37);

/** Where a wildcard falls: among the crowded numbers, beside them, and at both ends of the axis. */
const WILDCARDS = [0.01, 13.5, 22.3, 60, 99.9];

/** Up to 8 players are named on the number line, and up to 12 are all in the table. These are the fullest of each kind. */
const FULLEST = [7, 8, 12, 120];

const LEAGUES = [
  ...[2, 4, 5, 6, 8, 12, 120].map((size) => ({ size, rounds: 100 })),
  ...[3, 5, 7, 9, 11].map((size, index) => ({ size, rounds: 100, wildcard: WILDCARDS[index] })),
  // A league this short has the layout for people.
  ...[2, 5, 12, 120].map((size) => ({ size, rounds: 2 })),
].filter(({ size }) => EVERY_CASE || FULLEST.includes(size));

test("nothing on the board overlaps or is cut off", async (t) => {
  const pages = [];
  for (const screen of SCREENS) pages.push(await room.open(t, "/", { ...screen, script: noteCanvasText }));
  const [projector] = pages;
  let shownWildcard;
  // The server draws its wildcards at random, so the test puts its own into the results.
  for (const page of pages) {
    await page.routeWebSocket(/watch/, (socket) => {
      socket.connectToServer().onMessage((text) => {
        const message = JSON.parse(text);
        if (message.result) message.result.wildcard = shownWildcard;
        socket.send(JSON.stringify(message));
      });
    });
  }

  for (const { size, rounds, wildcard } of LEAGUES) {
    await t.test(
      `in ${rounds} rounds with ${size} players${wildcard ? ` and a wildcard at ${wildcard}` : ""}`,
      async () => {
        shownWildcard = wildcard;
        const id = `size-${size}-${rounds}-${wildcard ? "wild" : "plain"}`;
        const names = Array.from({ length: size }, (_, seat) => nameOf(seat));
        const { route, play } = await room.server.table(id, names, { rounds });
        await play(crowded(size, 1).reverse());
        await Promise.all(pages.map((page) => page.goto(`/leagues/${id}`)));
        const whole = `.outcome > :last-child, .figure, .panel:not(.race) h2${size <= 12 ? ", .rankings tbody tr" : ""}`;

        for (const round of [1, 2]) {
          if (round === 2) {
            await play(crowded(size, 2));
            // The banner of a finished league takes room from the panels.
            await room.server.call("POST", `${route}/stop`);
            for (const page of pages) await page.locator(".verdict").waitFor();
          }
          for (const [index, page] of pages.entries()) {
            const title = SCREENS[index].locale ? `第 ${round} 回合` : `Round ${round}`;
            await shows(page.locator(".round-numbers h2"), [title]);
            const faults = await page.evaluate(unreadable, whole);
            assert.deepEqual(faults, [], `${title}, ${page.viewportSize().width} wide`);
          }
          const canvas = projector.locator(".round-numbers canvas");
          const drawn = await canvas.evaluate(({ texts }) => texts.map(({ text }) => text));
          const named = drawn.filter((text) => text === "●" || text === "★").length;
          assert(drawn.includes("★"), "the projector names the winner");
          if (wildcard)
            assert(
              drawn.some((text) => text.startsWith("wildcard")),
              "the projector shows the wildcard",
            );
          if (size <= 8) assert.equal(named, size, "the projector names every number");
        }
      },
    );
  }
});
