// The server's HTTP routes.

/** How long a request may take, answer included. On a link that hangs, the browser itself would wait for minutes. */
const USUAL_LIMIT_MS = 10_000;
/** For a file on its way up or down, or an answer that the server has to work out. */
export const LONG_LIMIT_MS = 600_000;

/** Whether the last request found no server. The next answer then sends the window a `reconnected` event. */
let serverIsAway = false;

export class ApiError extends Error {
  /**
   * @param {string} code The server's error code, or `unreachable`.
   * @param {string} message
   * @param {boolean} [retry] Whether the same request may succeed later.
   */
  constructor(code, message, retry = false) {
    super(message);
    this.code = code;
    this.retry = retry;
  }
}

/**
 * @param {unknown} error
 * @param {...string} codes
 */
export function hasCode(error, ...codes) {
  return error instanceof ApiError && codes.includes(error.code);
}

/**
 * Rewords a refused token. The server's own advice is about headers, which is for programs.
 * @param {string} message
 * @returns {(error: unknown) => never}
 */
export function wrongToken(message) {
  return (error) => {
    throw hasCode(error, "unauthorized") ? new ApiError("unauthorized", message) : error;
  };
}

/**
 * @typedef {object} Options
 * @property {string | null} [token]
 * @property {unknown} [body] A `Blob` or `FormData` is sent as it is, anything else as JSON.
 * @property {AbortSignal} [signal]
 * @property {number} [limitMs] When to give up: 10 s by default, and 10 minutes where a file travels.
 */

/**
 * @template T
 * @param {string} method
 * @param {string} path
 * @param {Options} options
 * @param {(response: Response) => Promise<T>} read Reads a successful answer, within the same time limit.
 * @returns {Promise<T>}
 */
async function request(method, path, { token, body, signal, limitMs }, read) {
  if (token && !/^[ -~]+$/.test(token))
    throw new ApiError("unauthorized", "That is not a token. Copy it again, whole.");
  const isFile = body instanceof Blob || body instanceof FormData;
  // Safari 15 has neither `AbortSignal.timeout` nor `AbortSignal.any`.
  const stop = new AbortController();
  const giveUp = () => stop.abort();
  const timer = setTimeout(giveUp, limitMs ?? (isFile ? LONG_LIMIT_MS : USUAL_LIMIT_MS));
  signal?.addEventListener("abort", giveUp);
  if (signal?.aborted) giveUp();
  try {
    const response = await fetch(path, {
      method,
      signal: stop.signal,
      headers: token ? { authorization: `Bearer ${token}` } : {},
      body: body === undefined || isFile ? body : JSON.stringify(body),
    });
    if (serverIsAway && response.status < 500) {
      serverIsAway = false;
      dispatchEvent(new Event("reconnected"));
    }
    if (response.ok) return await read(response);
    const refusal = await response.json().catch(() => null);
    if (refusal?.code) throw new ApiError(refusal.code, refusal.message, refusal.retry);
    throw new ApiError("unreachable", `The server answered with status ${response.status}.`, true);
  } catch (error) {
    if (error instanceof ApiError) throw error;
    serverIsAway ||= !stop.signal.aborted;
    const message = stop.signal.aborted
      ? `The server did not answer in time${method === "GET" ? "" : ", so this may or may not have reached it"}. Check the network.`
      : "The server does not answer. Check the network, and that the server is running.";
    throw new ApiError("unreachable", message, true);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", giveUp);
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<any>} The answer's JSON.
 */
export function call(method, path, options = {}) {
  return request(method, path, options, (response) => response.json());
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<Blob>} The answer, as a file to save.
 */
export function fetchFile(method, path, options) {
  return request(method, path, { limitMs: LONG_LIMIT_MS, ...options }, (response) => response.blob());
}

/** @param {string} id */
export function leagueRoute(id) {
  return `/v1/leagues/${id}`;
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
 * The marks of the closed rounds after a round, a page at a time.
 * @param {string} id
 * @param {number} after
 * @param {number} [seat] Whose numbers to add.
 * @returns {AsyncGenerator<import("./types.js").ChartPoint[]>}
 */
export async function* fetchChartPoints(id, after, seat) {
  for (let more = true; more;) {
    const page = await call(
      "GET",
      `${leagueRoute(id)}/marks?after=${after}${seat === undefined ? "" : `&seat=${seat}`}`,
    );
    after = page.marks.at(-1)?.round ?? after;
    more = page.more;
    yield page.marks;
  }
}
