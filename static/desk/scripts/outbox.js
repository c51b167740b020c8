// Answers wait here until the server has acknowledged them. All tabs of one person share it.
import { setup } from "./setup.js";
import { Store } from "./storage.js";

// The keys and the entries' fields are a stored format: a new version must send what an older one left.
const store = new Store(`outbox:${setup.owner}:`);

function newId() {
  // crypto.randomUUID is missing on a site without HTTPS.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

const byTurn = (a, b) => a.turn - b.turn;

export const outbox = {
  /** The unsent entries, oldest first: `turn` is their sequence number. */
  get entries() {
    return store.values.sort(byTurn);
  },

  add(answer) {
    const entry = { ...answer, submission_id: newId(), turn: (this.entries.at(-1)?.turn ?? 0) + 1 };
    store.set(entry.submission_id, entry);
    return entry;
  },

  /** Puts another outbox's entries before all of this one's. */
  prepend(entries) {
    let turn = (this.entries[0]?.turn ?? 1) - entries.length;
    for (const entry of [...entries].sort(byTurn)) store.set(entry.submission_id, { ...entry, turn: turn++ });
  },

  remove(entries) {
    for (const entry of entries) store.remove(entry.submission_id);
  },

  /** Calls `listener` with each entry that another tab adds, and with null when it removes one. */
  watchOtherTabs: (listener) => store.watchOtherTabs(listener),
};
