// The server's HTTP routes.

export class ApiError extends Error {
  /**
   * @param {string} code The server's error code, or `unreachable`.
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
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

/** @typedef {{ token?: string | null, body?: unknown, signal?: AbortSignal }} Options A `Blob` body is sent as it is, any other as JSON. */

/**
 * @param {string} method
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<Response>} A successful response.
 */
export async function send(method, path, { token, body, signal } = {}) {
  if (token && !/^[ -~]+$/.test(token))
    throw new ApiError("unauthorized", "That is not a token. Copy it again, whole.");
  let response;
  try {
    response = await fetch(path, {
      method,
      signal,
      headers: token ? { authorization: `Bearer ${token}` } : {},
      body: body === undefined || body instanceof Blob ? body : JSON.stringify(body),
    });
  } catch {
    throw new ApiError("unreachable", "The server does not answer. Check the network, and that the server is running.");
  }
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new ApiError(
    problem.code ?? "unreachable",
    problem.message ?? `The server answered with status ${response.status}.`,
  );
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Options} [options]
 * @returns {Promise<any>} The answer's JSON.
 */
export async function call(method, path, options) {
  return (await send(method, path, options)).json();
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
 * The marks of the closed rounds after a round, a page at a time.
 * @param {string} id
 * @param {number} after
 * @param {number} [seat] Whose numbers to add.
 * @returns {AsyncGenerator<import("./types.js").Mark[]>}
 */
export async function* fetchMarks(id, after, seat) {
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
