// The parts of the pages that need no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { outline } from "../../server/web/lib/chart.js";
import { scoreSum } from "../../server/web/lib/contests.js";
import { collapse, settingsLine, verdict } from "../../server/web/lib/explain.js";
import { decimal, plain } from "../../server/web/lib/format.js";
import { Speed } from "../../server/web/lib/speed.js";
import { scaleFor } from "../../server/web/lib/scale.js";
import { movement, ranked, shifted } from "../../server/web/lib/standings.js";
import { Timeline, scorePaths } from "../../server/web/lib/timeline.js";
import { factorText, readNumber } from "../../server/web/lib/typed.js";
import { matches } from "../../server/web/parts/find.js";

const mark = (round, winners, g = 10) => ({ round, g, awards: [{ points: 1, won: true, seats: winners }] });
const row = (seat, rank, score, more) => ({ seat, name: `p${seat}`, rank, score, joinedAfter: 0, ...more });

test("numbers are read as people type them", () => {
  for (const text of ["12.5", "12,5", " 12,50 ", "１２．５", "12。5", "\u200f١٢٫٥", "१२.५", "𝟣𝟤.𝟧", "1.25e1"])
    assert.equal(readNumber(text), 12.5, text);
  for (const text of ["", " ", "1,2,3", "1.2,3", "0x10", "Infinity", "12 5", "½", "2²"])
    assert(Number.isNaN(readNumber(text)), text);
});

test("a factor reads as people say it", () => {
  assert.deepEqual([2 / 3, 5 / 7, 0.618, 0.5, 0.6666667].map(factorText), ["2/3", "5/7", "0.618", "0.5", "0.6666667"]);
});

test("numbers are shown short, and never as 0 or 100 unless they are", () => {
  const shown = [12.36, 1 / 3, 99.99999, 1e-300, 1.5e-7, 5e-324, 0].map((value) => decimal(value));
  assert.deepEqual(shown, ["12.36", "0.3333", "99.99999", "1e-300", "1.5e-7", "4.941e-324", "0"]);
});

test("an axis holds its values and has a few distinct labels, however small or close they are", () => {
  const cases = [
    [],
    [0],
    [5e-324],
    [0, 5e-324],
    [1e-300, 50],
    [1e-300, 3e-300],
    [1e-310, 2e-310],
    [7, 7],
    [33.3, 33.30000000000001],
    [0, 99.9],
    [NaN, 4],
  ];
  for (const values of cases) {
    for (const options of [{}, { fromZero: true }, { log: true }]) {
      const { place, ticks } = scaleFor([values], 4, options);
      const labels = new Set(ticks.map(({ label }) => label));
      const about = `${values} ${JSON.stringify(options)}: ${[...labels]}`;
      assert(labels.size >= 1 && labels.size <= 7 && labels.size === ticks.length, about);
      for (const value of [...values.filter((value) => !Number.isNaN(value)), ...ticks.map((tick) => tick.value)]) {
        assert(place(value) >= -1e-9 && place(value) <= 1 + 1e-9, `${about} puts ${value} at ${place(value)}`);
      }
    }
  }
  const deep = scaleFor([[1e-300, 50]], 4, { log: true });
  assert.deepEqual(
    deep.ticks.map(({ label }) => label),
    ["1e-300", "1e-200", "1e-100", "1"],
  );
});

test("a thinned line keeps its spikes and its end", () => {
  const values = Array.from({ length: 20_000 }, (_, index) => (index === 12_345 ? 99 : index === 777 ? NaN : 5));
  const points = outline(
    values,
    (index) => index / 40,
    (value) => value,
    1,
  );
  assert(points.length <= 1100);
  assert(points.some(([, y]) => y === 99) && points.every(([, y]) => !Number.isNaN(y)));
  assert.deepEqual(points.at(-1), [19_999 / 40, 5]);
});

test("a timeline skips repeats, drops its oldest rounds and starts afresh after a gap", () => {
  const timeline = new Timeline(3);
  const rounds = () => timeline.between(0, Infinity).map(({ round }) => round);
  timeline.add([1, 2].map((round) => mark(round, [0])));
  timeline.add([2, 3, 4].map((round) => mark(round, [0])));
  assert.deepEqual(rounds(), [2, 3, 4]);
  timeline.add([mark(9, [0])]);
  assert.deepEqual(rounds(), [9]);
});

test("scores, ranks and movement are counted back from the present", () => {
  const marks = [mark(1, [0]), mark(2, [0, 2]), mark(3, [1]), mark(4, [1]), mark(5, [1])];
  const timeline = new Timeline();
  timeline.add(marks);
  const now = [row(1, 1, 3), row(0, 2, 2), row(2, 3, 1)];
  assert.deepEqual([...scorePaths(marks, now)[1]], [0, 1, 2, 2, 2, 2]);
  assert.deepEqual(
    ranked(shifted(now, marks.slice(4), -1), 4).map(({ seat, rank }) => [seat, rank]),
    [
      [0, 1],
      [1, 1],
      [2, 3],
    ],
  );
  assert.deepEqual(
    [...movement(timeline, now, 5).climbed],
    [
      [1, 0],
      [0, -1],
      [2, 0],
    ],
  );
});

test("collapse needs both a tiny G and ties", () => {
  const rounds = (winners, g) => Array.from({ length: 10 }, (_, index) => mark(index + 1, winners, g));
  assert.match(collapse(rounds([0, 1], 1e-7), 0)[1], /wildcard/);
  assert.equal(collapse(rounds([0], 1e-7), 0), null);
  assert.equal(collapse(rounds([0, 1], 3), 0), null);
});

test("the time to answer is the pace, where that is longer than the deadline", () => {
  assert.match(settingsLine({ rounds: 5, numbers: 1, deadline_ms: 1000, pace_ms: 10_000 }), / 10 s to answer/);
});

test("the verdict admits luck", () => {
  assert.match(verdict([row(0, 1, 9, { tied_with_next: true }), row(1, 2, 8)])[1], /luck/);
  assert.doesNotMatch(verdict([row(0, 1, 90), row(1, 2, 8, { tied_with_next: true })])[1], /luck/);
});

test("the speed is measured between closes, and forgotten over a pause", () => {
  const speed = new Speed();
  const see = (played, time, state = "running") => speed.observe({ played, state }, time);
  see(5, 0);
  see(6, 10);
  assert.equal(speed.msPerRound, null);
  see(16, 1010);
  assert.equal(speed.msPerRound, 100);
  see(16, 2000, "paused");
  see(16, 90_000);
  see(17, 90_100);
  see(18, 90_300);
  assert.equal(speed.msPerRound, 200);
});

test("a player is found however her name is typed", () => {
  const found = { Zoë: "zoe", zoe: "ZOË", "frost-wren": "frost wren", "frost wren": "wren-frost", "O’Neil": "oneil" };
  const abroad = { Søren: "soren", Łukasz: "luk", 王小明: "小明", ada7: "ＡＤＡ７", "Zoe\u0308y": "zoey" };
  for (const [name, query] of Object.entries({ ...found, ...abroad })) assert(matches(name, query), query);
  for (const query of ["zoo", "zoe x", "明"]) assert(!matches("Zoë", query), query);
});

test("a contest's score is spelt out from the heats that count", () => {
  const counted = [3, 4].map((score) => ({ score, counted: true }));
  const others = [{ score: 0 }, { score: 9 }, { score: 50, excuse: "ill" }];
  const sum = "The score is 7 points ÷ 2 heats = 3.50.";
  assert.equal(scoreSum(counted), sum);
  assert.equal(scoreSum([...counted, ...others]), `${sum} The best 1 and the worst 1 do not count.`);
});

test("names stay text", () => {
  assert.equal(plain("a\u202eb\u001b[31m"), "a\ufffdb\ufffd[31m");
});
