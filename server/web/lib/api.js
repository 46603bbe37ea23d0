// The server's HTTP routes. The type check knows what each one takes and answers, from /openapi.json.
import { t } from "./locale.js";

/** @import { Answer, Body, ChartPoint, ErrorCode, Params, Refusal, Route } from "#api" */

/** How long a request may take, answer included. On a link that hangs, the browser itself would wait for minutes. */
const USUAL_LIMIT_MS = 10_000;
/** For a file on its way up or down, or an answer that the server has to work out. */
export const LONG_LIMIT_MS = 600_000;

/** Whether the last request found no server. The next answer then sends the window a `reconnected` event. */
let serverIsAway = false;

/** @typedef {ErrorCode | "unreachable"} Code */

export class ApiError extends Error {
  /** @param {Omit<Refusal, "code"> & { code: Code }} refusal */
  constructor({ code, message, retry = false, reason, field, values }) {
    super(message);
    this.code = code;
    /** Whether the same request may succeed later. */
    this.retry = retry;
    this.reason = reason;
    this.field = field;
    this.values = values ?? {};
  }
}

/**
 * @param {unknown} error
 * @param {...Code} codes
 */
export function hasCode(error, ...codes) {
  return error instanceof ApiError && codes.includes(error.code);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Rewords a refused token. The server's own advice is about headers, which is for programs.
 * @param {string} message
 * @returns {(error: unknown) => never}
 */
export function wrongToken(message) {
  return (error) => {
    throw hasCode(error, "unauthorized") ? new ApiError({ code: "unauthorized", message }) : error;
  };
}

/**
 * @template {Route} R
 * @typedef {object} Options
 * @property {string | null} [token]
 * @property {Body<R>} [body] A `Blob` is sent as it is, anything else as JSON.
 * @property {AbortSignal} [signal]
 * @property {number} [limitMs] When to give up: 10 s by default, and 10 minutes where a file travels.
 */

/**
 * The address of a route. The values that its path does not name go into the query.
 * @template {Route} R
 * @param {R} route
 * @param {Params<R>} [params]
 */
export function addressOf(route, params) {
  let path = route.split(" ")[1];
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params ?? {})) {
    if (value === undefined || value === null) continue;
    if (path.includes(`{${name}}`)) path = path.replace(`{${name}}`, encodeURIComponent(String(value)));
    else query.set(name, String(value));
  }
  return String(query) ? `${path}?${query}` : path;
}

/**
 * @template {Route} R
 * @template Value
 * @param {R} route
 * @param {Params<R> | undefined} params
 * @param {Options<R>} options
 * @param {(response: Response) => Promise<Value>} read Reads a successful answer, within the same time limit.
 * @returns {Promise<Value>}
 */
async function request(route, params, { token, body, signal, limitMs }, read) {
  if (token && !/^[ -~]+$/.test(token))
    throw new ApiError({ code: "unauthorized", message: t("That is not a token. Copy it again, whole.") });
  const method = route.split(" ")[0];
  const isFile = body instanceof Blob;
  // Safari 15 has neither `AbortSignal.timeout` nor `AbortSignal.any`.
  const stop = new AbortController();
  const giveUp = () => stop.abort();
  const timer = setTimeout(giveUp, limitMs ?? (isFile ? LONG_LIMIT_MS : USUAL_LIMIT_MS));
  signal?.addEventListener("abort", giveUp);
  if (signal?.aborted) giveUp();
  try {
    const response = await fetch(addressOf(route, params), {
      method,
      signal: stop.signal,
      headers: token ? { authorization: `Bearer ${token}` } : {},
      body: isFile ? body : JSON.stringify(body),
    });
    if (serverIsAway && response.status < 500) {
      serverIsAway = false;
      dispatchEvent(new Event("reconnected"));
    }
    if (response.ok) return await read(response);
    const refusal = await response.json().catch(() => null);
    if (refusal?.code) throw new ApiError(refusal);
    throw unreachable(t("The server answered with status {status}.", { status: response.status }));
  } catch (error) {
    if (error instanceof ApiError) throw error;
    if (stop.signal.aborted) {
      throw unreachable(
        method === "GET"
          ? t("The server did not answer in time. Check the network.")
          : t("The server did not answer in time, so this may or may not have reached it. Check the network."),
      );
    }
    serverIsAway = true;
    throw unreachable(t("The server does not answer. Check the network, and that the server is running."));
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", giveUp);
  }
}

/** @param {string} message */
function unreachable(message) {
  return new ApiError({ code: "unreachable", message, retry: true });
}

/**
 * @template {Route} R
 * @param {R} route
 * @param {Params<R>} [params]
 * @param {Options<R>} [options]
 * @returns {Promise<Answer<R>>}
 */
export function call(route, params, options = {}) {
  return request(route, params, options, (response) => response.json());
}

/**
 * @template {Route} R
 * @param {R} route
 * @param {Params<R>} [params]
 * @param {Options<R>} [options]
 * @returns {Promise<Blob>} The answer, as a file to save.
 */
export function fetchFile(route, params, options) {
  return request(route, params, { limitMs: LONG_LIMIT_MS, ...options }, (response) => response.blob());
}

/** The catalogue of the reader's language. It is a file of the pages, and no route. */
export async function fetchLocale() {
  const response = await fetch("/assets/locale.json");
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.message);
  return answer;
}

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * Runs `refresh` now, and again `everyMs` after each run. A hidden page gets no frames, and so asks nothing.
 * @param {number} everyMs
 * @param {() => Promise<unknown>} refresh It handles its own errors.
 * @param {AbortSignal} [signal] Ends it.
 */
export async function poll(everyMs, refresh, signal) {
  while (!signal?.aborted) {
    await refresh();
    await sleep(everyMs);
    await new Promise(requestAnimationFrame);
  }
}

/**
 * The chart points of the closed rounds after a round, a page at a time.
 * @param {string} id
 * @param {number} after
 * @param {number} [seat] Whose numbers to add.
 * @returns {AsyncGenerator<ChartPoint[]>}
 */
export async function* fetchChartPoints(id, after, seat) {
  for (;;) {
    const { marks, more } = await call("GET /v1/leagues/{id}/marks", { id, after, seat });
    yield marks;
    if (!more) return;
    after = marks.at(-1)?.round ?? after;
  }
}
