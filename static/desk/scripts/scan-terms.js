// Scan terms: the assessor's own words to highlight. They are stored for the current topic.
import { find } from "./dom.js";
import { setup } from "./setup.js";
import { termPattern } from "./terms.js";

const input = find("#scan");
const STORAGE_KEY = `scan:${setup.owner}`;
const DEBOUNCE_MS = 250;
let preparedCache = null;

function loadTerms(topic) {
  try {
    const stored = JSON.parse(localStorage.getItem(STORAGE_KEY));
    return stored.topic === topic.key ? stored.terms : "";
  } catch {
    return "";
  }
}

function storeTerms(topic) {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify({ topic: topic.key, terms: input.value }));
  } catch {
    // The terms still apply until the page is closed.
  }
}

function updatePattern({ cache, state: { topic } }) {
  cache.setPattern(termPattern(`${topic.query} ${topic.reformulation}`, input.value));
}

/** Sets the words to highlight, once for each new topic. */
export function prepareHighlights(desk) {
  if (!desk.cache || desk.cache === preparedCache) return;
  preparedCache = desk.cache;
  input.value = loadTerms(desk.state.topic);
  updatePattern(desk);
}

export function watchScanTerms(desk) {
  let timer = null;
  const apply = () => {
    if (timer === null || !desk.state) return;
    clearTimeout(timer);
    timer = null;
    storeTerms(desk.state.topic);
    updatePattern(desk);
    desk.render();
  };
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(apply, DEBOUNCE_MS);
  });
  input.addEventListener("keydown", ({ key, isComposing }) => {
    if (isComposing || !["Enter", "Escape"].includes(key)) return;
    apply();
    input.blur();
    find("#document > article")?.focus({ preventScroll: true });
  });
}

export const editScanTerms = () => input.focus();
