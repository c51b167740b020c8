// Answers wait here until the server has acknowledged them. All tabs of one person share it.
import { setup } from "./setup.js";

// One item per answer, so that two tabs never overwrite each other. The keys and the entries' fields
// are a stored format: a new version must send what an older one left.
const PREFIX = `outbox:${setup.owner}:`;
// Entries that localStorage refused. They are lost when the tab closes.
const inMemory = new Map();

function readStored() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => JSON.parse(localStorage.getItem(key))).filter(Boolean);
  } catch {
    return [];
  }
}

function newId() {
  // crypto.randomUUID is missing on a site without HTTPS.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export const outbox = {
  /** The unsent entries, oldest first: `turn` is their sequence number. */
  get entries() {
    return [...readStored(), ...inMemory.values()].sort((a, b) => a.turn - b.turn);
  },

  get isAtRisk() {
    return inMemory.size > 0;
  },

  add(answer) {
    const entry = { ...answer, submission_id: newId(), turn: (this.entries.at(-1)?.turn ?? 0) + 1 };
    try {
      localStorage.setItem(PREFIX + entry.submission_id, JSON.stringify(entry));
    } catch {
      inMemory.set(entry.submission_id, entry);
    }
    return entry;
  },

  remove(entries) {
    for (const { submission_id: id } of entries) {
      if (!inMemory.delete(id)) localStorage.removeItem(PREFIX + id);
    }
  },

  /** Calls `listener` with each entry that another tab adds, and with null when it removes one. */
  watchOtherTabs(listener) {
    addEventListener("storage", ({ key, newValue }) => {
      if (key?.startsWith(PREFIX)) listener(JSON.parse(newValue));
    });
  },
};

addEventListener("beforeunload", (event) => {
  if (outbox.isAtRisk) event.preventDefault();
});
