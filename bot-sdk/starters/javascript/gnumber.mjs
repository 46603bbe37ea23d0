// Talks to the server for bot.mjs, over HTTP(S). You need not change this file.

import { createHash, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";

import { Server } from "./gnumber-web.mjs";

/**
 * @typedef {{round: number, g: number, numbers: (number[] | null)[], points: number[], winners: number[]}} Result
 * @typedef {{rounds: number, numbers: number, range: string, factor: number, scoring: string}} Settings
 * @typedef {{round: number, seat: number, settings: Settings, g: number[], results: Result[]}} History
 * @typedef {(history: History) => number | number[] | Promise<number | number[]>} Strategy
 * @typedef {{server: string, league: string, level?: string, name?: string, code?: string, token?: string}} Options
 */

const USAGE = "Options: --server URL  --league ID  --level LEVEL  --name NAME  --code CODE  --token TOKEN";
const HOW_TO_ENTER = "give your --token if the organiser gave you one, or else choose a --name.";
const REMEMBERED_ROUNDS = 2000;

/** @type {Result[]} */
let results = [];
let failures = 0;

/**
 * Reads the command line, and plays a league or a whole contest.
 * @param {Strategy} choose
 * @param {Options} defaults
 */
export async function main(choose, defaults) {
  try {
    await (process.env.GNUMBER_STDIO === "1" ? serveStdio(choose) : play(choose, readOptions(defaults)));
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
}

/** @param {Options} defaults @returns {Options} */
function readOptions(defaults) {
  const text = /** @type {const} */ ({ type: "string" });
  try {
    const options = { server: text, league: text, level: text, name: text, code: text, token: text };
    return { ...defaults, ...parseArgs({ options }).values };
  } catch {
    throw new Error(USAGE);
  }
}

/** @param {Strategy} choose @param {Options} options */
async function play(choose, { server: address, league, level, name, code, token }) {
  const server = new Server(address);
  token ??= readToken(new URL("gnumber-token.txt", import.meta.url));
  if (level || league === "practice") [league, name, token] = ["practice", name ?? "me", token ?? newToken()];
  if (!token && !name) throw new Error(`To play in ${league}, ${HOW_TO_ENTER}`);
  token ??= keptToken(server.url.hostname, name ?? "");

  // The id of a contest is a door: it leads to one league in each heat, and at last tells the bot its place.
  let [contest, waitingFor] = ["", ""];
  for (;;) {
    const route = `${encodeURIComponent(contest || league)}/players`;
    const answer = await server.ask(route, "", { level, name, code, token });
    if (answer.code === "not_running" && answer.retry) {
      if (answer.message !== waitingFor) console.error((waitingFor = answer.message));
      await sleep(100);
    } else if (answer.code === "not_running" && (contest || answer.place)) {
      return console.log(answer.message);
    } else {
      await playLeague(choose, server, must(answer));
      contest = answer.league.contest?.id;
      if (!contest) return;
    }
  }
}

/** @param {Strategy} choose @param {Server} server @param {any} welcome */
async function playLeague(choose, server, { league, seat, name, token, url }) {
  const heat = league.contest ? `Heat ${league.contest.heat} of ${league.contest.heats}: ` : "";
  const tooOld = Math.max(0, league.played - REMEMBERED_ROUNDS);
  console.error(`${heat}Joined ${league.id} as ${name}. Watch it at ${url}`);
  results = [];

  let state = "running";
  for (;;) {
    const news = await server.ask(`${league.id}/next?after=${results.at(-1)?.round ?? tooOld}&wait_ms=5000`, token);
    if (heat && news.code === "not_found") return; // the organiser has discarded the heat
    remember(must(news).results);
    if (news.more) continue;
    if (news.state === "finished") break;
    if (news.state !== state) console.error(`The league is ${(state = news.state)}.`);
    if (news.round === null) continue;
    const numbers = await decide(choose, news.round, seat, league);
    const route = `${league.id}/${numbers ? "submissions" : "passes"}`;
    const answer = await server.ask(route, token, { round: news.round, numbers });
    if (answer.code) console.error(answer.message);
  }

  /** @type {{rankings?: {seat: number, rank: number, score: number}[]}} */
  const { rankings = [] } = await server.ask(`${league.id}/rankings`, token);
  const debrief = heat ? null : await server.askOnce(`${league.id}/players/${seat}/debrief`, token).catch(() => null);
  for (const line of debrief?.json?.lines ?? []) console.error(line);
  for (const { rank, score } of rankings.filter((row) => row.seat === seat)) {
    const suffix = (Math.floor(rank / 10) % 10 !== 1 && ["", "st", "nd", "rd"][rank % 10]) || "th";
    const standing = `${rank}${suffix} of ${rankings.length} with a score of ${score}.`;
    if (heat) console.error(`${heat}${standing}`);
    else console.log(`${name} finished ${standing}`);
  }
  if (!heat) console.log(`See the game: ${url}`);
}

/** Plays as a `cmd:` bot, where stdout is for the answers alone. @param {Strategy} choose */
async function serveStdio(choose) {
  globalThis.console = new console.Console(process.stderr);
  for await (const line of createInterface({ input: process.stdin })) {
    const question = JSON.parse(line);
    remember(question.results);
    const numbers = await decide(choose, question.round, question.seat, question.settings);
    process.stdout.write(`${numbers?.join(" ") ?? "skip"}\n`);
  }
}

/** @param {Result[]} news */
function remember(news) {
  results = results.concat(news).slice(-REMEMBERED_ROUNDS);
}

/**
 * As many legal numbers as the league takes, or null if the strategy failed.
 * @param {Strategy} choose @param {number} round @param {number} seat @param {Settings} settings
 */
async function decide(choose, round, seat, settings) {
  try {
    const history = { round, seat, settings, g: results.map(({ g }) => g), results: [...results] };
    const numbers = [await choose(history)].flat();
    const takesEnds = settings.range === "closed" || settings.range === "whole";
    const isLegal = (/** @type {number} */ x) => (takesEnds ? x >= 0 && x <= 100 : x > 0 && x < 100);
    if (numbers.length === 0 || !numbers.every((x) => typeof x === "number" && isLegal(x))) {
      const range = takesEnds ? "from 0 to 100" : "above 0 and below 100";
      throw `choose returned [${numbers.map(String)}]. Return a number ${range}.`;
    }
    const played = settings.range === "whole" ? numbers.map(Math.round) : numbers;
    return [...played, ...played].slice(0, settings.numbers);
  } catch (error) {
    if (++failures <= 3 || failures % 500 === 0) console.error(`Round ${round} is skipped:`, error);
    return null;
  }
}

/** @param {any} answer @returns {any} */
function must(answer) {
  if (answer.code) throw new Error(answer.message);
  return answer;
}

function newToken() {
  return randomBytes(24).toString("hex");
}

/**
 * The token of this name on this server. It is saved before joining, so the bot can always return.
 * @param {string} hostname @param {string} name
 */
function keptToken(hostname, name) {
  const { GNUMBER_HOME, APPDATA, XDG_DATA_HOME } = process.env;
  const unixData = process.platform === "darwin" ? "Library/Application Support" : ".local/share";
  const folder = join(GNUMBER_HOME || join(APPDATA || XDG_DATA_HOME || join(homedir(), unixData), "gnumber"), "tokens");
  const host = ["127.0.0.1", "[::1]"].includes(hostname) ? "localhost" : hostname;
  const spaced = name.split(" ").filter(Boolean).join(" ");
  // Every client keeps it in `file`. Version 0.1.0 of this starter, and of the C++ one, had other names for that.
  const [ownOld, file, cppOld] = [
    `${host}\n${name.trim().toLowerCase()}`,
    `${host.replace(/[[\]]/g, "")}\n${[...spaced].map((letter) => [...letter.toLowerCase()][0]).join("")}`,
    `${host}\n${spaced.replace(/[A-Z]/g, (letter) => letter.toLowerCase())}`,
  ].map((seat) => join(folder, createHash("sha256").update(seat).digest("hex").slice(0, 32)));
  const token = readToken(ownOld) ?? readToken(file) ?? readToken(cppOld) ?? newToken();
  mkdirSync(folder, { recursive: true });
  if (!readToken(file)) writeFileSync(file, token, { mode: 0o600 });
  return token;
}

/** A token is plain ASCII, so whatever an editor has added around it is dropped. @param {string | URL} file */
function readToken(file) {
  const token = existsSync(file) ? readFileSync(file, "latin1").replace(/[^!-~]/g, "") : "";
  return token.length >= 24 ? token : undefined;
}
