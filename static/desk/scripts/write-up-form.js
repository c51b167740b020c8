// The page on which an assessor writes a topic. It keeps the text as it is typed, and sends it with retries.
import { find } from "./dom.js";
import { isWorkAtRisk } from "./storage.js";
import { takeSeconds } from "./timing.js";
import { sendWriteUp, writeUps } from "./write-ups.js";

const FIELDS = ["description", "narrative", "active_seconds", "replaces"];
const FAILURES = {
  offline: "No connection. Your text will be sent automatically.",
  "server-error": "The server could not save your text. It will be sent again automatically.",
  "signed-out": "You are no longer signed in. Open your link or sign in again, and your text will be sent.",
};

const form = find("#write-up");
const notice = find("#unsent");
const { topicKey: topic, next } = form.dataset;

function keep(isSubmitted) {
  const { active_seconds: active } = form.elements;
  active.value = Number(active.value) + takeSeconds();
  const fields = Object.fromEntries(FIELDS.map((name) => [name, form.elements[name].value]));
  writeUps.set(topic, { url: location.pathname, next, fields, isSubmitted });
  notice.hidden = true;
}

function showFailure(failure) {
  const whereKept = isWorkAtRisk() ? "Keep this tab open until then." : "It is kept in this browser until then.";
  notice.textContent = `${FAILURES[failure]} ${whereKept}`;
  if (!notice.hidden) return;
  notice.hidden = false;
  notice.scrollIntoView({ block: "nearest" });
}

async function submit() {
  keep(true);
  const outcome = await sendWriteUp(topic, showFailure);
  if (outcome === "saved") location.assign(next);
  if (outcome === "removed") notice.hidden = true;
  // The server's own page says what is wrong.
  if (outcome === "refused") form.submit();
}

form.addEventListener("input", () => keep(false));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});
for (const control of form.querySelectorAll("[data-discard]")) {
  control.addEventListener("click", () => writeUps.remove(topic));
}

const kept = writeUps.get(topic);
for (const [name, value] of Object.entries(kept?.fields ?? {})) {
  // Once the page has shown a newer text, that is the one to replace.
  if (name !== "replaces" || !find("#conflict")) form.elements[name].value = value;
}
if (kept?.isSubmitted) submit();
