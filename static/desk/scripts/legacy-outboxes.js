// Version 0.1.0 named each outbox after the site's secret key, so only the server can tell whose one is.
import { isOutage, postJson } from "./connection.js";
import { outbox } from "./outbox.js";
import { setup } from "./setup.js";
import { Store } from "./storage.js";

const LEGACY_OWNER = /^[0-9a-f]{20}(?=:)/;
const RETRY_MS = 1000;

async function isOwn(owner, entries) {
  const answered = entries.map(({ assignment, document }) => ({ assignment, document }));
  for (;;) {
    const { reply, failure } = await postJson(setup.claim_url, { owner: setup.owner, legacy_owner: owner, answered });
    if (!isOutage(failure)) return Boolean(reply?.is_own);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** Moves the assessor's own entries into today's outbox, and leaves other people's where they are. */
export async function adoptLegacyOutboxes() {
  const owners = new Store("outbox:").keys.flatMap((key) => key.match(LEGACY_OWNER) ?? []);
  for (const owner of new Set(owners)) {
    const legacy = new Store(`outbox:${owner}:`);
    if (!(await isOwn(owner, legacy.values))) continue;
    const entries = legacy.values;
    outbox.prepend(entries);
    for (const entry of entries) legacy.remove(entry.submission_id);
  }
}
