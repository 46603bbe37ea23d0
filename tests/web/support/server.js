// The real binary, on loopback, with a home of its own.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, rm, symlink } from "node:fs/promises";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { setTimeout as sleep } from "node:timers/promises";

const BINARY = process.env.GNUMBER ?? fileURLToPath(new URL("../../../target/debug/gnumber", import.meta.url));
export const ORGANISER = "the-organisers-token-for-these-tests";
/** Long, since the machine may be busy. Nothing waits this long unless a test fails. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);

/** Asks for the slow cases that docs/testing.md lists. */
export const EVERY_CASE = Boolean(process.env.EVERY_CASE);
/** The options of a test that is one of them. */
export const SLOW = { skip: !EVERY_CASE && "slow: EVERY_CASE=true scripts/test runs it" };

/** Waits until `check` returns something truthy, and returns that. */
export async function until(what, check) {
  const began = Date.now();
  for (let waited = 0; waited < PATIENCE_MS; waited = Date.now() - began) {
    const value = await check();
    if (value) return value;
    // Asking often would take the processor from what is awaited.
    await sleep(Math.min(50 + waited / 4, 400));
  }
  throw new Error(`Gave up waiting for ${what}`);
}

async function freePorts(amount) {
  const listeners = Array.from({ length: amount }, () => net.createServer().listen(0, "127.0.0.1"));
  await Promise.all(listeners.map((listener) => once(listener, "listening")));
  const ports = listeners.map((listener) => listener.address().port);
  await Promise.all(listeners.map((listener) => once(listener.close(), "close")));
  return ports;
}

/** A PATH on which a runner finds no other language, and so need not try each one at its start. */
async function onlyPython(home) {
  const folder = await mkdtemp(path.join(home, "tools-"));
  const python = execFileSync("python3", ["-c", "import os, sys; print(os.path.realpath(sys.executable), end='')"]);
  await symlink(String(python), path.join(folder, "python3"));
  for (const name of ["bwrap", "prlimit", "setpriv", "sh"]) await symlink(onPath(name), path.join(folder, name));
  return folder;
}

export function onPath(name) {
  const folders = process.env.PATH.split(path.delimiter);
  return folders.map((folder) => path.resolve(folder, name)).find(existsSync);
}

export class Server {
  #process;

  static async start(...flags) {
    const server = new Server();
    server.home = await mkdtemp(path.join(os.tmpdir(), "gnumber-web-"));
    [server.httpPort, server.tcpPort] = await freePorts(2);
    server.url = `http://127.0.0.1:${server.httpPort}`;
    server.flags = flags;
    await server.run();
    return server;
  }

  /** Starts the process; after `kill`, again on the same ports and database. */
  async run() {
    const addresses = ["--http", `127.0.0.1:${this.httpPort}`, "--tcp", `127.0.0.1:${this.tcpPort}`];
    const env = { ...process.env, GNUMBER_HOME: this.home, GNUMBER_ADMIN_TOKEN: ORGANISER };
    if (this.flags.includes("--runner")) env.PATH = await onlyPython(this.home);
    let log = "";
    this.#process = spawn(BINARY, ["serve", ...addresses, ...this.flags], { env, stdio: ["ignore", "ignore", "pipe"] });
    this.#process.stderr.on("data", (text) => (log += text));
    await until("the server", () => {
      if (this.#process.exitCode !== null) throw new Error(`The server exited:\n${log}`);
      return fetch(`${this.url}/healthz`).then(
        (response) => response.ok,
        () => false,
      );
    });
  }

  async kill() {
    if (this.#process.kill("SIGKILL")) await once(this.#process, "exit");
  }

  async stop() {
    await this.kill();
    await rm(this.home, { recursive: true });
  }

  async call(method, route, body, token = ORGANISER) {
    const headers = token ? { authorization: `Bearer ${token}` } : {};
    const text = typeof body === "string" ? body : JSON.stringify(body);
    const response = await fetch(this.url + route, { method, headers, body: text });
    const answer = await response.json();
    if (!response.ok) throw new Error(`${method} ${route}: ${answer.message}`);
    return answer;
  }

  /** Makes a league that waits for its players for as long as a test can take, and returns its route. */
  async league(id, settings) {
    await this.call("POST", "/v1/leagues", { id, pace_ms: 0, deadline_ms: 600_000, patience_ms: 600_000, ...settings });
    return `/v1/leagues/${id}`;
  }

  /** Seats players whose rounds the test plays itself. */
  async table(id, names, settings) {
    const route = await this.league(id, settings);
    const tokens = [];
    for (const name of names) tokens.push((await this.call("POST", `${route}/players`, { name }, null)).token);
    const submit = (index, round, number) =>
      this.call("POST", `${route}/submissions`, { round, numbers: [number].flat() }, tokens[index]);
    let round = 0;
    const play = async (...rounds) => {
      if (round === 0) await this.call("POST", `${route}/start`);
      for (const numbers of rounds) {
        round += 1;
        await Promise.all(numbers.map((number, index) => submit(index, round, number)));
        await until(`round ${round} to close`, async () => (await this.call("GET", route)).played >= round);
      }
    };
    return { route, tokens, submit, play };
  }

  /** Joins a contest until it has a league for this token, and returns that league's route. */
  async knock(contest, token) {
    const join = () => this.call("POST", `/v1/leagues/${contest}/players`, { token }, null).catch(() => null);
    return `/v1/leagues/${(await until("a league", join)).league.id}`;
  }

  /** A student's bot on TCP. `guess` gets the last G and the round. Resolves once it is seated. */
  bot(join, guess) {
    const socket = net.connect({ port: this.tcpPort, host: "127.0.0.1", noDelay: true }).setEncoding("utf8");
    const send = (message) => socket.write(`${JSON.stringify(message)}\n`);
    const bot = { errors: [], leave: () => socket.destroy() };
    let g = 50;
    let unread = "";
    send({ type: "join", detail: "summary", ...join });
    return new Promise((resolve, reject) => {
      socket.on("error", reject).on("data", (text) => {
        const lines = (unread + text).split("\n");
        unread = lines.pop();
        for (const message of lines.map((line) => JSON.parse(line))) {
          if (message.type === "welcome") resolve(bot);
          if (message.type === "result") g = message.g;
          if (message.type === "round")
            send({ type: "submit", round: message.round, numbers: [guess(g, message.round)] });
          if (message.type === "error") {
            bot.errors.push(message.code);
            reject(new Error(message.message));
          }
        }
      });
    });
  }
}
