// Active time. A hidden tab does not count, and nor does a break.

// Nobody reads one screen for longer than this without a key, a scroll or a move of the mouse.
const BREAK_MS = 120_000;
// What a break counts as: the assessor read for a while before leaving or after coming back.
const AROUND_BREAK_MS = 10_000;

let activeMs = 0;
let lastSign = performance.now();
let wasVisible = !document.hidden;

function noteSignOfLife() {
  const now = performance.now();
  const gap = now - lastSign;
  if (wasVisible) activeMs += gap > BREAK_MS ? AROUND_BREAK_MS : gap;
  lastSign = now;
  wasVisible = !document.hidden;
}

for (const type of ["keydown", "pointerdown", "pointermove", "scroll", "visibilitychange"]) {
  document.addEventListener(type, noteSignOfLife, { capture: true, passive: true });
}

/** The active seconds since the last call. */
export function takeSeconds() {
  noteSignOfLife();
  const seconds = Math.round(activeMs) / 1000;
  activeMs = 0;
  return seconds;
}
