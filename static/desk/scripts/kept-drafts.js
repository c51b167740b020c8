// The note, passage and subtopics of a document that has no answer yet. They outlast a reload.
import { setup } from "./setup.js";
import { Store } from "./storage.js";

const store = new Store(`draft:${setup.owner}:`);
// By topic, not by assignment: the topic may come back to this assessor under a new lease.
const keyOf = (topic, document) => JSON.stringify([topic.key, document]);

export const keptDrafts = {
  get: (topic, document) => store.get(keyOf(topic, document)),
  remove: (topic, document) => store.remove(keyOf(topic, document)),

  set(topic, document, { note, passage, subtopics }) {
    if (note || passage || subtopics.length) store.set(keyOf(topic, document), { note, passage, subtopics });
    else this.remove(topic, document);
  },

  /** Calls `listener` with each document whose draft another tab changes. */
  watchOtherTabs: (listener) => store.watchOtherTabs((_, key) => listener(JSON.parse(key)[1])),
};
