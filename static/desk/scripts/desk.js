// The desk's state, and how the assessor's answers and the server's replies change it.
import { AssignmentState } from "./assignment-state.js";
import { Connection } from "./connection.js";
import { DocumentCache } from "./document-cache.js";
import { keptDrafts } from "./kept-drafts.js";
import { outbox } from "./outbox.js";
import { takeSeconds } from "./timing.js";

const FIRST_POLL_MS = 200;
const MAX_POLL_MS = 3000;
// How long an idle desk waits before it asks whether the topic is still its own, or is its own again.
const HEARTBEAT_MS = 2000;
// How many judged documents stay cached, so that undo works offline.
const CACHED_HISTORY = 8;

export class Desk {
  state = null;
  cache = null;
  noTopic = null;
  wantsTopic = false;
  // A judged document that the assessor has opened again.
  revisited = null;
  rejections = [];
  #pollMs = FIRST_POLL_MS;
  #drafts = new Map();
  // The document whose answer was undone last. It can be answered again even if the topic does not need it.
  #undone = null;
  #heartbeat;
  #isHeartbeat = false;

  constructor(render) {
    this.render = () => render(this);
    this.connection = new Connection(() => this.#buildRequest(), (reply, request) => this.#handleReply(reply, request));
    outbox.watchOtherTabs((entry) => {
      if (entry) {
        this.state?.apply(entry);
        this.#drafts.delete(entry.document);
      } else if (!document.hidden) this.connection.sendIn(50);
      this.render();
    });
    keptDrafts.watchOtherTabs((key) => this.#drafts.delete(key) && this.render());
    document.addEventListener("visibilitychange", () => document.hidden || this.connection.send());
  }

  open(initial) {
    this.#handleReply(initial, {});
    if (outbox.entries.length) this.connection.send();
  }

  /** The document that should be shown, even if it is not cached yet. */
  get #selected() {
    if (this.wantsTopic || !this.state) return null;
    return this.revisited ?? (this.state.answers.has(this.#undone) ? null : this.#undone) ?? this.state.currentDocument;
  }

  /** The document on the screen, or null. */
  get shown() {
    return this.cache?.has(this.#selected) && !this.connection.lostAccess ? this.#selected : null;
  }

  get isWaiting() {
    if (this.wantsTopic) return true;
    if (!this.state || this.shown !== null) return false;
    return this.#selected !== null || !(this.state.isFinished || this.state.isUnassigned);
  }

  /** The note, passage, subtopics and grades that the next answer to the shown document will carry. */
  get draft() {
    if (!this.#drafts.has(this.shown)) this.#startDraft(this.shown);
    return this.#drafts.get(this.shown);
  }

  #startDraft(key) {
    const { note = "", passage = "", subtopics = [] } = this.state.answers.get(key) ?? keptDrafts.get(this.state.topic, key) ?? {};
    this.#drafts.set(key, { note, passage, subtopics: [...subtopics] });
  }

  takeTopic() {
    this.wantsTopic = true;
    // The address may name an earlier topic, which a reload would open again.
    history.replaceState(null, "", location.pathname);
    this.#renderAndSync();
  }

  answer(fields) {
    const document = this.shown;
    const { note, passage } = this.draft;
    this.#submit({ document, note, passage, ...fields });
    this.#drafts.delete(document);
    keptDrafts.remove(this.state.topic, document);
    this.revisited = null;
    this.#renderAndSync();
  }

  /** Sets the note or the passage. On a judged document it is saved at once. */
  updateDraft(fields) {
    Object.assign(this.draft, fields);
    if (this.revisited === null) {
      keptDrafts.set(this.state.topic, this.shown, this.draft);
      return this.render();
    }
    this.#submit({ ...this.state.answers.get(this.revisited), ...fields });
    this.#renderAndSync();
  }

  /** Takes back the latest answer, change or note. Returns false if there is nothing to undo. */
  undo() {
    if (!this.state?.undoSteps.length || this.wantsTopic || this.state.isUnassigned) return false;
    const { submission_id: undoes, document, replaced } = this.state.undoSteps.at(-1);
    if (replaced) {
      this.#submit({ ...replaced, undoes });
      this.#drafts.delete(document);
    } else {
      // The note, passage and subtopics wait for the next answer.
      this.#startDraft(document);
      keptDrafts.set(this.state.topic, document, this.#drafts.get(document));
      this.#submit({ document, answer: "undo", undoes });
      this.#undone = document;
    }
    this.revisited = replaced ? document : null;
    this.#renderAndSync();
    return true;
  }

  revisit(key) {
    if (this.revisited !== null) this.#drafts.delete(this.revisited);
    this.revisited = key;
    if (this.shown === null) this.connection.send();
    this.render();
  }

  /** Opens an earlier or later judged document. After the last comes the one to judge now. */
  stepThroughHistory(step) {
    const keys = [...this.state.answers.keys(), null];
    const key = keys[keys.indexOf(this.revisited) + step];
    if (key !== undefined) this.revisit(key);
  }

  #submit(answer) {
    const { assignment } = this.state;
    this.state.apply(outbox.add({ ...answer, assignment, active_seconds: takeSeconds() }));
  }

  #renderAndSync() {
    this.render();
    this.connection.send();
  }

  #buildRequest() {
    if (this.wantsTopic) return { wants_topic: true };
    const requested = this.#selected === null ? [] : [this.#selected];
    const heartbeat = { is_heartbeat: this.#isHeartbeat, is_unassigned: this.state?.isUnassigned };
    return { assignment: this.state?.assignment, cached: this.cache?.keys, requested, ...heartbeat };
  }

  #scheduleHeartbeat() {
    clearTimeout(this.#heartbeat);
    if (!this.state || this.state.status === "finished" || this.isWaiting || this.connection.failure) return;
    this.#heartbeat = setTimeout(() => {
      if (document.hidden) return;
      // A topic that comes back must not replace a document that was opened from the history.
      if (this.state.isUnassigned && this.shown !== null) return this.#scheduleHeartbeat();
      this.#isHeartbeat = true;
      this.connection.send();
      this.#isHeartbeat = false;
    }, HEARTBEAT_MS);
  }

  #handleReply(reply, request) {
    if (reply?.redirect) return location.assign(reply.redirect);
    if (reply) {
      this.rejections.push(...(reply.rejections ?? []));
      if (reply.state) this.#loadState(reply.state);
      if (reply.no_topic) Object.assign(this, { noTopic: reply.no_topic, state: null, cache: null, revisited: null });
      if (request.wants_topic) this.wantsTopic = reply.no_topic?.code === "preparing";
      if (this.isWaiting) this.connection.sendIn(this.#pollMs);
      this.#pollMs = this.isWaiting ? Math.min(1.5 * this.#pollMs, MAX_POLL_MS) : FIRST_POLL_MS;
    }
    this.#scheduleHeartbeat();
    this.render();
  }

  #loadState(received) {
    const isNew = received.assignment !== this.state?.assignment;
    const current = isNew ? null : this.state.currentDocument;
    if (isNew) this.#clear();
    else if (received.status === "unassigned" && !this.state.isUnassigned) this.revisited = this.#undone = null;
    this.state = new AssignmentState(received);
    for (const entry of outbox.entries) this.state.apply(entry);
    // A new plan must not replace the document that the assessor is reading.
    if (this.cache.has(current)) this.state.makeCurrent(current);
    if (!this.state.answers.has(this.revisited)) this.revisited = null;
    this.cache.add(received);
    const judged = [...this.state.answers.keys()].slice(-CACHED_HISTORY);
    this.cache.keepOnly([...this.state.prefetchedDocuments, ...judged, this.#selected]);
  }

  #clear() {
    Object.assign(this, { noTopic: null, cache: new DocumentCache(), revisited: null });
    this.#drafts.clear();
    this.#undone = null;
    takeSeconds();
  }
}
