// Sends the outbox and brings back what comes next: one request at a time, again until it works.
import { outbox } from "./outbox.js";
import { setup } from "./setup.js";

const BATCH = 25;
const TIMEOUT_MS = 35_000;
const FIRST_RETRY_MS = 250;
const SLOWEST_RETRY_MS = 4000;

export function post(address, body, options = {}) {
  // Read each time, because signing in again can change it.
  const token = document.cookie.match(`(?:^|; )${setup.csrf_cookie}=([^;]*)`)?.[1] ?? "";
  const request = { method: "POST", body, headers: { "X-CSRFToken": token }, redirect: "manual" };
  return fetch(address, { ...request, signal: AbortSignal.timeout(TIMEOUT_MS), ...options });
}

function postLetter(letter, options) {
  // Half a character, cut by a selection, would make the whole letter unreadable.
  const mend = (_, value) => value?.toWellFormed?.() ?? value;
  const body = JSON.stringify({ owner: setup.owner, ...letter }, mend);
  return post(setup.exchange, new Blob([body], { type: "application/json" }), options);
}

async function exchange(letter) {
  try {
    const response = await postLetter(letter);
    if (response.ok) return { reply: await response.json() };
    const isSignedOut = response.type === "opaqueredirect" || [401, 403, 404].includes(response.status);
    return { trouble: isSignedOut ? "signed-out" : "offline" };
  } catch {
    return { trouble: "offline" };
  }
}

export class Connection {
  trouble = null;
  #isBusy = false;
  #isWanted = false;
  #retryMs = FIRST_RETRY_MS;
  #timer;

  /** `ask()` gives the letter's question; `hear(reply, letter)` gets null when there was none. */
  constructor(ask, hear) {
    this.ask = ask;
    this.hear = hear;
    addEventListener("online", () => this.send());
    // A last try. If it gets through, the next visit sends the same ids and nothing is doubled.
    addEventListener("pagehide", () => {
      const entries = outbox.entries.slice(0, BATCH);
      if (entries.length) postLetter({ entries }, { keepalive: true }).catch(() => {});
    });
  }

  sendIn(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.send(), ms);
  }

  async send() {
    this.#isWanted = this.#isBusy;
    if (this.#isBusy) return;
    this.#isBusy = true;
    clearTimeout(this.#timer);
    const letter = { ...this.ask(), entries: outbox.entries.slice(0, BATCH) };
    const { reply = null, trouble = null } = await exchange(letter);
    this.#isBusy = false;
    this.trouble = trouble;
    if (reply) outbox.remove(letter.entries);
    this.#retryMs = reply ? FIRST_RETRY_MS : Math.min(2 * this.#retryMs, SLOWEST_RETRY_MS);
    this.hear(reply, letter);
    if (!reply) this.sendIn(this.#retryMs);
    else if (this.#isWanted || outbox.entries.length) this.send();
  }
}
