// Syncs with the server: sends the outbox and receives the new state. One request at a time, with retries.
import { outbox } from "./outbox.js";
import { setup } from "./setup.js";

const BATCH_SIZE = 25;
const TIMEOUT_MS = 35_000;
const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 4000;

export function post(url, body, options = {}) {
  // Read each time, because signing in again can change it.
  const token = document.cookie.match(`(?:^|; )${setup.csrf_cookie}=([^;]*)`)?.[1] ?? "";
  const request = { method: "POST", body, headers: { "X-CSRFToken": token }, redirect: "manual" };
  return fetch(url, { ...request, signal: AbortSignal.timeout(TIMEOUT_MS), ...options });
}

/** Whether a request failed for a reason that says nothing about its sender. */
export const isOutage = (failure) => failure === "offline" || failure === "server-error";

async function readFailure(response) {
  const isRefused = response.type === "opaqueredirect" || [401, 403, 404].includes(response.status);
  if (!isRefused) return { failure: "server-error" };
  const { lost_access: lostAccess } = await response.json().catch(() => ({}));
  return lostAccess ? { failure: "no-access", lostAccess } : { failure: "signed-out" };
}

/** Resolves to `{ reply }`, or to `{ failure }` as in `Connection`. */
export async function postJson(url, request, options) {
  // A selection can split a surrogate pair, which would make the whole request invalid.
  const body = JSON.stringify(request, (_, value) => value?.toWellFormed?.() ?? value);
  try {
    const response = await post(url, new Blob([body], { type: "application/json" }), options);
    return response.ok ? { reply: await response.json() } : await readFailure(response);
  } catch {
    return { failure: "offline" };
  }
}

const sync = (request, options) => postJson(setup.sync_url, { owner: setup.owner, ...request }, options);

export class Connection {
  // Why the last request failed: "offline", "server-error", "signed-out", "no-access", or null if it did not.
  failure = null;
  // The server's explanation of "no-access": `LostAccess` in judging/desk/protocol.py.
  lostAccess = null;
  #isBusy = false;
  #isQueued = false;
  #retryMs = FIRST_RETRY_MS;
  #timer;

  /** `buildRequest()` says what the desk needs. `onReply(reply, request)` gets a null reply after a failure. */
  constructor(buildRequest, onReply) {
    this.buildRequest = buildRequest;
    this.onReply = onReply;
    addEventListener("online", () => this.send());
    // A last attempt. The next visit resends the same submission ids, so nothing is stored twice.
    addEventListener("pagehide", () => {
      const entries = outbox.entries.slice(0, BATCH_SIZE);
      if (entries.length) sync({ entries }, { keepalive: true });
    });
  }

  sendIn(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.send(), ms);
  }

  async send() {
    this.#isQueued = this.#isBusy;
    if (this.#isBusy) return;
    this.#isBusy = true;
    clearTimeout(this.#timer);
    const request = { ...this.buildRequest(), entries: outbox.entries.slice(0, BATCH_SIZE) };
    const { reply = null, failure = null, lostAccess = null } = await sync(request);
    this.#isBusy = false;
    this.failure = failure;
    if (!isOutage(failure)) this.lostAccess = lostAccess;
    if (reply) outbox.remove(request.entries);
    this.#retryMs = reply ? FIRST_RETRY_MS : Math.min(2 * this.#retryMs, MAX_RETRY_MS);
    this.onReply(reply, request);
    if (!reply) this.sendIn(this.#retryMs);
    else if (this.#isQueued || outbox.entries.length) this.send();
  }
}
