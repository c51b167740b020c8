// The assessor's unsent work in localStorage, as one item each, so that two tabs never overwrite each other.

// Items that localStorage refused. They are lost when the tab closes.
const inMemory = new Map();

export const isWorkAtRisk = () => inMemory.size > 0;

function orElse(fallback, useLocalStorage) {
  try {
    return useLocalStorage();
  } catch {
    return fallback;
  }
}

/** The JSON items whose keys start with one prefix. */
export class Store {
  constructor(prefix) {
    this.prefix = prefix;
  }

  get keys() {
    const all = new Set([...orElse([], () => Object.keys(localStorage)), ...inMemory.keys()]);
    return [...all].filter((key) => key.startsWith(this.prefix)).map((key) => key.slice(this.prefix.length));
  }

  get values() {
    return this.keys.map((key) => this.get(key)).filter(Boolean);
  }

  get(key) {
    return inMemory.get(this.prefix + key) ?? orElse(null, () => JSON.parse(localStorage.getItem(this.prefix + key)));
  }

  set(key, value) {
    try {
      localStorage.setItem(this.prefix + key, JSON.stringify(value));
      inMemory.delete(this.prefix + key);
    } catch {
      inMemory.set(this.prefix + key, value);
    }
  }

  remove(key) {
    inMemory.delete(this.prefix + key);
    orElse(null, () => localStorage.removeItem(this.prefix + key));
  }

  /** Calls `listener(value, key)` when another tab sets an item, and with a null value when it removes one. */
  watchOtherTabs(listener) {
    addEventListener("storage", ({ key, newValue }) => {
      if (key?.startsWith(this.prefix)) listener(JSON.parse(newValue), key.slice(this.prefix.length));
    });
  }
}

addEventListener("beforeunload", (event) => {
  if (isWorkAtRisk()) event.preventDefault();
});
