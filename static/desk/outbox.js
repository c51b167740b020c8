// Answers wait here until the server has acknowledged them. All tabs of one person share it.
import { setup } from "./setup.js";

// One item an answer, so that two tabs never write over each other.
const PREFIX = `outbox:${setup.owner}:`;
// What the browser refused to store lasts as long as the tab.
const unkept = new Map();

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
  /** Oldest first. */
  get entries() {
    return [...readStored(), ...unkept.values()].sort((a, b) => a.turn - b.turn);
  },

  get isAtRisk() {
    return unkept.size > 0;
  },

  add(answer) {
    const entry = { ...answer, submission_id: newId(), turn: (this.entries.at(-1)?.turn ?? 0) + 1 };
    try {
      localStorage.setItem(PREFIX + entry.submission_id, JSON.stringify(entry));
    } catch {
      unkept.set(entry.submission_id, entry);
    }
    return entry;
  },

  remove(entries) {
    for (const { submission_id: id } of entries) {
      if (!unkept.delete(id)) localStorage.removeItem(PREFIX + id);
    }
  },

  /** `listener` gets the entry that another tab added, or null when it sent one. */
  watchOtherTabs(listener) {
    addEventListener("storage", ({ key, newValue }) => {
      if (key?.startsWith(PREFIX)) listener(JSON.parse(newValue));
    });
  },
};

addEventListener("beforeunload", (event) => {
  if (outbox.isAtRisk) event.preventDefault();
});
