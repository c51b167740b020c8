// A topic's description and narrative stay in the browser until the server has stored them.
import { post } from "./connection.js";
import { setup } from "./setup.js";
import { Store } from "./storage.js";

const RETRY_MS = 2000;

/** By topic: `{ url, next, fields, isSubmitted }`. The keys and these names are a stored format. */
export const writeUps = new Store(`write-up:${setup.owner}:`);

async function postWriteUp({ url, next, fields }) {
  try {
    const response = await post(url, new URLSearchParams(fields), { redirect: "follow" });
    const isAtDesk = new URL(response.url).pathname.startsWith(new URL(next, location).pathname);
    if (response.redirected) return isAtDesk ? "saved" : "signed-out";
    return [400, 403, 404].includes(response.status) ? "refused" : "server-error";
  } catch {
    return "offline";
  }
}

/**
 * Posts a submitted write-up until it is "saved", "refused", "edited" or "removed" (by a discard or
 * by another tab), and resolves to that word. `onFailure` gets the reason for each retry.
 */
export async function sendWriteUp(topic, onFailure = () => {}) {
  const sent = writeUps.get(topic);
  const isUnchanged = () => JSON.stringify(writeUps.get(topic)) === JSON.stringify(sent);
  while (isUnchanged()) {
    const outcome = await postWriteUp(sent);
    if (!isUnchanged()) break;
    if (outcome === "saved") writeUps.remove(topic);
    if (outcome === "refused") writeUps.set(topic, { ...sent, isSubmitted: false });
    if (outcome === "saved" || outcome === "refused") return outcome;
    onFailure(outcome);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  return writeUps.get(topic) ? "edited" : "removed";
}

/** Sends what was submitted on a page that has since been closed. A refused text opens on its page, which says why. */
export async function sendSubmittedWriteUps(onSaved) {
  for (const topic of writeUps.keys.filter((key) => writeUps.get(key)?.isSubmitted)) {
    const outcome = await sendWriteUp(topic);
    if (outcome === "saved") onSaved();
    if (outcome === "refused") location.assign(writeUps.get(topic).url);
  }
}
