// What the board says can be read, at every size of league, on a projector and on a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, PROJECTOR, classroom, shows } from "./support/browser.js";
import { noteCanvasText, unreadable } from "./support/layout.js";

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

const LEAGUES = [
  ...[2, 3, 4, 5, 6, 7, 8, 10, 12, 120].map((size) => ({ size, wildcard: 0 })),
  ...[3, 5, 7, 9, 11].map((size) => ({ size, wildcard: 1 })),
];

for (const { size, wildcard } of LEAGUES) {
  test(`with ${size} players${wildcard ? " and a wildcard" : ""} nothing overlaps or is cut off`, async (t) => {
    const id = `size-${size}-${wildcard}`;
    const names = Array.from({ length: size }, (_, seat) => nameOf(seat));
    // A wildcard falls at random, and may take the room that some names need.
    const hasRoomForAll = size <= 8 && !wildcard;
    const { play } = await room.server.table(id, names, { rounds: 2, wildcard });
    await play(crowded(size, 1).reverse());
    const pages = [];
    for (const device of [PROJECTOR, PHONE])
      pages.push(await room.open(t, `/leagues/${id}`, { ...device, script: noteCanvasText }));
    const whole = `.outcome > :last-child, .figure, .panel h2${size <= 12 ? ", .rankings tbody tr" : ""}`;

    for (const round of [1, 2]) {
      if (round === 2) await play(crowded(size, 2));
      for (const page of pages) {
        await shows(page.locator(".round-numbers h2"), [`Round ${round}`]);
        assert.deepEqual(
          await page.evaluate(unreadable, whole),
          [],
          `round ${round}, ${page.viewportSize().width} wide`,
        );
      }
      const drawn = await pages[0]
        .locator(".round-numbers canvas")
        .evaluate(({ texts }) => texts.map(({ text }) => text));
      const named = drawn.filter((text) => text === "●" || text === "★").length;
      assert(drawn.includes("★"), "the projector names the winner");
      if (hasRoomForAll) assert.equal(named, size, "the projector names every number");
    }
  });
}
