// The assessor's own words to mark. They are remembered for the topic in hand.
import { find } from "./dom.js";
import { setup } from "./setup.js";
import { termPattern } from "./terms.js";

const box = find("#scan");
const STORED = `scan:${setup.owner}`;
const TYPING_PAUSE_MS = 250;
let marked = null;

function recall(topic) {
  try {
    const stored = JSON.parse(localStorage.getItem(STORED));
    return stored.topic === topic.key ? stored.terms : "";
  } catch {
    return "";
  }
}

function remember(topic) {
  try {
    localStorage.setItem(STORED, JSON.stringify({ topic: topic.key, terms: box.value }));
  } catch {
    // They still hold until the page is left.
  }
}

function mark({ shelf, sitting: { topic } }) {
  shelf.markWith(termPattern(`${topic.query} ${topic.reformulation}`, box.value));
}

export function prepareMarks(desk) {
  if (!desk.shelf || desk.shelf === marked) return;
  marked = desk.shelf;
  box.value = recall(desk.sitting.topic);
  mark(desk);
}

export function watchScanTerms(desk) {
  let timer = null;
  const apply = () => {
    if (timer === null || !desk.sitting) return;
    clearTimeout(timer);
    timer = null;
    remember(desk.sitting.topic);
    mark(desk);
    desk.draw();
  };
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(apply, TYPING_PAUSE_MS);
  });
  box.addEventListener("keydown", ({ key, isComposing }) => {
    if (isComposing || !["Enter", "Escape"].includes(key)) return;
    apply();
    box.blur();
    find("#paper > article")?.focus({ preventScroll: true });
  });
}

export const editScanTerms = () => box.focus();
