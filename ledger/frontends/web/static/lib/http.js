// Calls to the server's JSON routes.

const TIMEOUT_MS = 20_000;
const UNREACHABLE = "The server cannot be reached. Check your connection, and try again.";

export class HttpError extends Error {
  /**
   * @param {number} status 0 if no answer came.
   * @param {any} body
   */
  constructor(status, body) {
    super(body?.error ?? (status ? `The server failed, with status ${status}.` : UNREACHABLE));
    this.status = status;
    this.body = body;
  }

  /** Whether the same request may succeed later. */
  get isTemporary() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {string} method
 * @param {string} url
 * @param {unknown} [body]
 * @param {Record<string, string>} [headers]
 * @returns {Promise<any>}
 */
export async function request(method, url, body, headers = {}) {
  const giveUp = new AbortController(); // Safari 15 has no `AbortSignal.timeout`.
  setTimeout(() => giveUp.abort(), TIMEOUT_MS);
  const response = await fetch(url, {
    method,
    headers: method === "GET" ? headers : { "Content-Type": "application/json", ...headers },
    body: JSON.stringify(body),
    signal: giveUp.signal,
  }).catch(() => null);
  if (!response) throw new HttpError(0, null);
  const answer = response.status === 204 ? {} : await response.json().catch(() => null);
  if (!response.ok) throw new HttpError(response.status, answer);
  if (answer === null) throw new HttpError(0, null);
  return answer;
}

/** @type {Map<string, string>} The idempotency key of each command that has had no answer. */
const unansweredKeys = new Map();

/**
 * Post a command. Repeated after a lost answer, it still takes effect only once.
 * @param {string} url
 * @param {unknown} body
 */
export async function command(url, body) {
  const identity = JSON.stringify([url, body]);
  const key = unansweredKeys.get(identity) ?? randomId();
  unansweredKeys.delete(identity);
  try {
    return await request("POST", url, body, { "Idempotency-Key": key });
  } catch (error) {
    if (error instanceof HttpError && error.isTemporary) unansweredKeys.set(identity, key);
    throw error;
  }
}

/** `crypto.randomUUID` is missing from pages served over plain HTTP on a home network. */
export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A scanner may add a query after the token. The server ignores that. */
export const hasToken = () => /^#([^=]+$|[0-9a-f]{40})/i.test(location.hash);

/**
 * If the address ends in a private link's token, exchange it for a cookie and drop it.
 * @param {string} sessionUrl
 * @returns {Promise<string | undefined>} The token's role, where it has one.
 */
export async function signIn(sessionUrl) {
  if (!hasToken()) return;
  const { role } = await request("POST", sessionUrl, { token: location.hash.slice(1) });
  history.replaceState(null, "", location.pathname);
  return role;
}

/** @param {string} link */
export const isLoopback = (link) =>
  /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(link).hostname);

/** A server with no public address gives links to itself, as its own machine sees it. @param {string} link */
export function reachable(link) {
  const { pathname, hash } = new URL(link);
  return isLoopback(link) ? location.origin + pathname + hash : link;
}
