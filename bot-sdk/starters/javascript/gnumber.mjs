// Talks to the server for bot.mjs, over HTTP(S). You need not change this file.

import { createHash, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";

/**
 * @typedef {{round: number, g: number, numbers: (number[] | null)[], points: number[], winners: number[]}} Result
 * @typedef {{rounds: number, numbers: number, factor: number, scoring: string}} Settings
 * @typedef {{round: number, seat: number, settings: Settings, g: number[], results: Result[]}} History
 * @typedef {(history: History) => number | number[] | Promise<number | number[]>} Strategy
 * @typedef {{server: string, league: string, name?: string, code?: string, token?: string}} Options
 */

const USAGE = "Options: --server URL  --league ID  --name NAME  --code CODE  --token TOKEN";
const REMEMBERED_ROUNDS = 2000;

/** @type {Result[]} */
let results = [];
let failures = 0;
let isSeated = false;

/**
 * Reads the command line, and plays one league.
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
    const { values } = parseArgs({ options: { server: text, league: text, name: text, code: text, token: text } });
    return { ...defaults, ...values };
  } catch {
    throw new Error(USAGE);
  }
}

/** @param {Strategy} choose @param {Options} options */
async function play(choose, { server, league, name, code, token }) {
  if (!/^https?:\/\/\S+$/.test(server)) throw new Error("Give the server's address like http://192.168.1.20:6180");
  if (league === "practice") [name, token] = [name ?? "me", newToken()];
  if (!token && !name) throw new Error(`To play in ${league}, choose a name with --name, or give your --token.`);
  token ??= keptToken(new URL(server).hostname, name ?? "");

  const leagues = `${server.replace(/\/+$/, "")}/v1/leagues`;
  const welcome = must(await request(`${leagues}/${encodeURIComponent(league)}/players`, "", { name, code, token }));
  isSeated = true;
  const url = `${leagues}/${welcome.league.id}`;
  const tooOld = Math.max(0, welcome.league.played - REMEMBERED_ROUNDS);
  console.error(`Joined ${welcome.league.id} as ${welcome.name}. Watch it at ${welcome.url}`);

  let state = "running";
  for (;;) {
    const news = must(await request(`${url}/next?after=${results.at(-1)?.round ?? tooOld}&wait_ms=5000`, token));
    remember(news.results);
    if (news.more) continue;
    if (news.state === "finished") break;
    if (news.state !== state) console.error(`The league is ${(state = news.state)}.`);
    if (news.round === null) continue;
    const numbers = await decide(choose, news.round, welcome.seat, welcome.league);
    const answer = await request(`${url}/${numbers ? "submissions" : "passes"}`, token, { round: news.round, numbers });
    if (answer.code) console.error(answer.message);
  }

  /** @type {{rankings: {seat: number, rank: number, score: number}[]}} */
  const { rankings } = must(await request(`${url}/rankings`, token));
  for (const { rank, score } of rankings.filter((row) => row.seat === welcome.seat)) {
    const suffix = (Math.floor(rank / 10) % 10 !== 1 && ["", "st", "nd", "rd"][rank % 10]) || "th";
    console.log(`${welcome.name} finished ${rank}${suffix} of ${rankings.length} with a score of ${score}.`);
  }
  console.log(`See the game: ${welcome.url}`);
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
    if (numbers.length === 0 || !numbers.every((x) => typeof x === "number" && x > 0 && x < 100)) {
      throw `choose returned [${numbers.map(String)}]. Return a number above 0 and below 100.`;
    }
    return [...numbers, ...numbers].slice(0, settings.numbers);
  } catch (error) {
    if (++failures <= 3 || failures % 500 === 0) console.error(`Round ${round} is skipped:`, error);
    return null;
  }
}

/**
 * Asks until the server answers, which carries the bot over a restart. Every request here is safe to repeat.
 * @param {string} url @param {string} token @param {object} [body]
 * @returns {Promise<any>}
 */
async function request(url, token, body) {
  for (let attempt = 1; ; attempt++) {
    let problem;
    try {
      const response = await fetch(url, {
        method: body ? "POST" : "GET",
        headers: token ? { Authorization: `Bearer ${token}` } : {},
        body: JSON.stringify(body),
        redirect: "manual",
        signal: AbortSignal.timeout(20000),
      });
      const isJson = response.headers.get("Content-Type")?.includes("json");
      const text = await response.text();
      const json = isJson ? JSON.parse(text) : null;
      const isOurs = json && (response.ok || (typeof json.code === "string" && "retry" in json));
      const answer = isOurs ? json : { code: "?", message: `${url} answered ${response.status}. Check the address.` };
      // Once the address has proved right, a stranger's answer is a proxy's or a Wi-Fi portal's, and passes.
      if (response.status < 500 && response.status !== 429 && (isOurs || !isSeated)) return answer;
      problem = answer.message;
    } catch (error) {
      problem = error instanceof Error ? (error.cause ?? error.message) : error;
    }
    if (attempt === 2) console.error(`Waiting for the server at ${new URL(url).origin} (${problem})`);
    await sleep(Math.min(2000, 50 * 2 ** attempt));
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
