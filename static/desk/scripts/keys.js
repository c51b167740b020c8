// Keyboard input. A key has the same name on every layout, and a held key counts once.

function nameKey({ key, code, shiftKey }) {
  if (/^[0-9?+]$/.test(key)) return key;
  // AZERTY's top row without Shift, and the number pad without Num Lock.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code);
  if (digit && !shiftKey) return digit[1];
  if (/^[a-z]$/i.test(key)) return key.toLowerCase();
  // On a layout with no Latin letters, the key's position is used.
  const letter = /^Key([A-Z])$/.exec(code);
  return letter && /^\p{L}+$/u.test(key) ? letter[1].toLowerCase() : key;
}

const isTyping = (target) => target.matches?.("textarea, select, input:not([type=checkbox])");

/** Calls `handle(name)` for each key press. It returns whether it used the key. */
export function listenForKeys(handle) {
  let lastHandled = null;
  document.addEventListener("keydown", (event) => {
    if (event.repeat) {
      // A held key would type into the dialog that it opened, or click button after button.
      if (event.code === lastHandled || (event.key === "Enter" && !isTyping(event.target))) event.preventDefault();
      return;
    }
    lastHandled = null;
    if (event.ctrlKey || event.metaKey || event.altKey || isTyping(event.target)) return;
    if (handle(nameKey(event))) {
      lastHandled = event.code;
      event.preventDefault();
    }
  });
}

/** Clicks the control within `area` that has this key. */
export function clickByKey(area, key) {
  const control = area.querySelector(`[data-key="${CSS.escape(key)}"]`);
  control?.click();
  return Boolean(control);
}
