// Sends gnumber.mjs's requests, through a proxy where there is one. You need not change this file.

import { Buffer } from "node:buffer";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import process from "node:process";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import tls from "node:tls";

/** The language of what the server says. */
const LANG = "en";
const PATIENCE_MS = 20000;
const LOCAL_HOSTS = [
  /^(0|10|127|169\.254|192\.168|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\.[\d.]+$/,
  /^\[(::1?\]|f[cd]..:|fe[89ab].:)/,
  /^[^.:]+$|\.(localhost|local|lan|internal|home\.arpa)$/,
];

/** This machine and the local network are never reached through a proxy. @param {URL} server */
export function isLocal(server) {
  return LOCAL_HOSTS.some((pattern) => pattern.test(server.hostname));
}

/** @param {URL} server */
function proxyFor(server) {
  const setting = (/** @type {string} */ name) => process.env[name.toUpperCase()] || process.env[name] || "";
  const variable = `${server.protocol.replace(":", "")}_proxy`;
  const exempt = setting("no_proxy").toLowerCase().split(",").map((entry) => entry.trim().replace(/^\./, ""));
  const isExempt = exempt.some((entry) => entry === "*" || `.${server.hostname}`.endsWith(`.${entry}`));
  const address = setting(variable);
  if (!address || isExempt || isLocal(server)) return undefined;
  if (!/^(http:\/\/)?[^/]+\/?$/.test(address)) {
    throw new Error(`Write ${variable} like http://proxy.example.edu:3128, or add ${server.hostname} to no_proxy.`);
  }
  const { origin, username, password } = new URL(address.includes("://") ? address : `http://${address}`);
  const login = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64");
  return { origin, headers: username ? { "Proxy-Authorization": `Basic ${login}` } : {} };
}

export class Server {
  /** Set once the address has proved right. */
  #isKnown = false;

  /** @param {string} address */
  constructor(address) {
    if (!/^https?:\/\/\S+$/.test(address)) throw new Error("Give the server's address like http://192.168.1.20:6180");
    this.url = new URL(address);
    this.isSecure = this.url.protocol === "https:";
    this.agent = new (this.isSecure ? https : http).Agent({ keepAlive: true });
    const proxy = (this.proxy = proxyFor(this.url));
    if (!proxy || !this.isSecure) return;
    const tunnel = { method: "CONNECT", path: `${this.url.hostname}:${this.url.port || 443}`, headers: proxy.headers };
    /** @param {tls.ConnectionOptions} options @param {(error: Error | null, socket?: tls.TLSSocket) => void} done */
    const createConnection = (options, done) => {
      const opening = http.request(proxy.origin, { ...tunnel, signal: AbortSignal.timeout(PATIENCE_MS) }).end();
      once(opening, "connect").then(([{ statusCode }, socket]) => {
        if (statusCode === 200) return done(null, tls.connect({ ...options, socket }));
        socket.destroy();
        done(new Error(`the proxy answered ${statusCode}`));
      }, done);
    };
    Object.assign(this.agent, { createConnection });
  }

  /**
   * Asks until the server answers, which carries the bot over a restart. Every request here is safe to repeat.
   * @param {string} route @param {string} token @param {object} [body]
   * @returns {Promise<any>} the answer, or a refusal with its `code` and `message`
   */
  async ask(route, token, body) {
    for (let attempt = 1; ; attempt++) {
      let problem;
      try {
        const { status, json } = await this.askOnce(route, token, body);
        const isOurs = json && (status < 300 || (typeof json.code === "string" && "retry" in json));
        const answer = isOurs ? json : { code: "?", message: `${this.url} answered ${status}. Check the address.` };
        this.#isKnown ||= Boolean(isOurs);
        const isBusy = (status >= 500 || status === 429) && answer.retry !== false;
        // Once the address has proved right, a stranger's answer is a proxy's or a Wi-Fi portal's, and passes.
        if (!isBusy && (isOurs || !this.#isKnown)) return answer;
        problem = answer.message;
      } catch (error) {
        problem = error instanceof Error ? error.message || error.name : error;
      }
      if (attempt === 2) console.error(`Waiting for the server at ${this.url.origin} (${problem})`);
      await sleep(Math.min(2000, 50 * 2 ** attempt));
    }
  }

  /** @param {string} route @param {string} token @param {object} [body] */
  async askOnce(route, token, body) {
    const url = `${this.url.href.replace(/\/+$/, "")}/v1/leagues/${route}`;
    const headers = { "Accept-Language": LANG, ...(token && { Authorization: `Bearer ${token}` }) };
    const options = { method: body ? "POST" : "GET", headers, agent: this.agent, timeout: PATIENCE_MS };
    const viaProxy = { ...options, path: url, headers: { ...headers, ...this.proxy?.headers, Host: this.url.host } };
    const request = this.isSecure
      ? https.request(url, options)
      : http.request(this.proxy?.origin ?? url, this.proxy ? viaProxy : options);
    /** @type {http.IncomingMessage} */
    const response = await new Promise((resolve, reject) => {
      request.on("timeout", () => request.destroy(new Error("the server has gone silent")));
      request.on("response", resolve).on("error", reject).end(JSON.stringify(body));
    });
    const content = await text(response);
    const isJson = response.headers["content-type"]?.includes("json");
    return { status: response.statusCode ?? 0, json: isJson ? JSON.parse(content) : null };
  }
}
