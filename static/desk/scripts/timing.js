// Measures the assessor's active time, which excludes breaks and time in a hidden tab.

// Nobody reads one screen for longer than this without a key, a scroll or a move of the mouse.
const BREAK_MS = 120_000;
// What a break counts as: the assessor read for a while before leaving or after coming back.
const AROUND_BREAK_MS = 10_000;

let activeMs = 0;
let lastActivity = performance.now();
let wasVisible = !document.hidden;

function recordActivity() {
  const now = performance.now();
  const gap = now - lastActivity;
  if (wasVisible) activeMs += gap > BREAK_MS ? AROUND_BREAK_MS : gap;
  lastActivity = now;
  wasVisible = !document.hidden;
}

for (const type of ["keydown", "pointerdown", "pointermove", "scroll", "visibilitychange"]) {
  document.addEventListener(type, recordActivity, { capture: true, passive: true });
}

/** Returns the active seconds since the last call. */
export function takeSeconds() {
  recordActivity();
  const seconds = Math.round(activeMs) / 1000;
  activeMs = 0;
  return seconds;
}
