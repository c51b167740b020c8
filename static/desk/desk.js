// What the desk is doing, and how answers and the server's replies change that.
import { Connection } from "./connection.js";
import { outbox } from "./outbox.js";
import { Shelf } from "./shelf.js";
import { Sitting } from "./sitting.js";
import { takeSeconds } from "./timing.js";

const FIRST_POLL_MS = 200;
const SLOWEST_POLL_MS = 3000;
// Judged documents that stay at hand, for undoing with no connection.
const KEPT_BEHIND = 8;

export class Desk {
  sitting = null;
  shelf = null;
  idle = null;
  wantsTopic = false;
  // A judged document that is on show again.
  revisited = null;
  refusals = [];
  #pollMs = FIRST_POLL_MS;
  #drafts = new Map();
  // What each of this tab's answers replaced.
  #replaced = [];

  constructor(draw) {
    this.draw = () => draw(this);
    this.connection = new Connection(() => this.#ask(), (...heard) => this.#hear(...heard));
    outbox.watchOtherTabs((entry) => {
      if (entry) this.sitting?.apply(entry);
      else if (!document.hidden) this.connection.sendIn(50);
      this.draw();
    });
    document.addEventListener("visibilitychange", () => document.hidden || this.connection.send());
  }

  open(opening) {
    this.#hear(opening, {});
    if (outbox.entries.length) this.connection.send();
  }

  /** The document that should be on show, even if it has yet to arrive. */
  get #current() {
    return this.wantsTopic ? null : (this.revisited ?? this.sitting?.due ?? null);
  }

  get shown() {
    return this.shelf?.has(this.#current) ? this.#current : null;
  }

  get isWaiting() {
    if (this.wantsTopic) return true;
    if (!this.sitting || this.shown !== null) return false;
    return this.#current !== null || !(this.sitting.isFinished || this.sitting.state === "lost");
  }

  /** The note, passage, ticks and grades that the next answer to the shown document will carry. */
  get draft() {
    if (!this.#drafts.has(this.shown)) this.#startDraft(this.shown);
    return this.#drafts.get(this.shown);
  }

  #startDraft(key) {
    const { note = "", passage = "", subtopics = [] } = this.sitting.answers.get(key) ?? {};
    this.#drafts.set(key, { note, passage, subtopics: [...subtopics] });
  }

  /** The answer that undo would take back. */
  get lastAnswer() {
    const { answers } = this.sitting;
    return answers.get(this.#replaced.at(-1)?.document) ?? [...answers.values()].at(-1);
  }

  takeTopic() {
    this.wantsTopic = true;
    this.#changed();
  }

  answer(fields) {
    const document = this.shown;
    const { note, passage } = this.draft;
    this.#replaced.push({ document, answer: this.sitting.answers.get(document) });
    this.#submit({ document, note, passage, ...fields });
    this.#drafts.delete(document);
    this.revisited = null;
    this.#changed();
  }

  /** On a judged document, a note or a passage is saved at once. */
  amend(fields) {
    Object.assign(this.draft, fields);
    if (this.revisited === null) return this.draw();
    this.#submit({ ...this.sitting.answers.get(this.revisited), ...fields });
    this.#changed();
  }

  /** A changed answer goes back to what it was; a first one is withdrawn. False if there is none. */
  undo() {
    if (!this.sitting?.answers.size || this.wantsTopic || this.sitting.state === "lost") return false;
    const { document } = this.lastAnswer;
    const replaced = this.#replaced.pop();
    const answer = replaced?.document === document ? replaced.answer : undefined;
    if (!answer) this.#startDraft(document);
    this.#submit(answer ?? { document, answer: "undo" });
    this.revisited = answer ? document : null;
    this.#changed();
    return true;
  }

  revisit(key) {
    if (this.revisited !== null) this.#drafts.delete(this.revisited);
    this.revisited = key;
    if (this.shown === null) this.connection.send();
    this.draw();
  }

  /** Past the latest judgment lies the document that is due. */
  stepThroughHistory(step) {
    const keys = [...this.sitting.answers.keys(), null];
    const key = keys[keys.indexOf(this.revisited) + step];
    if (key !== undefined) this.revisit(key);
  }

  #submit(answer) {
    const { assignment } = this.sitting;
    this.sitting.apply(outbox.add({ ...answer, assignment, active_seconds: takeSeconds() }));
  }

  #changed() {
    this.draw();
    this.connection.send();
  }

  #ask() {
    if (this.wantsTopic) return { wants_topic: true };
    const wanted = this.#current === null ? [] : [this.#current];
    return { assignment: this.sitting?.assignment, have: this.shelf?.keys, wanted };
  }

  #hear(reply, letter) {
    if (reply?.address) return location.assign(reply.address);
    if (reply) {
      this.refusals.push(...(reply.refusals ?? []));
      if (reply.sitting) this.#seat(reply.sitting);
      if (reply.idle) Object.assign(this, { idle: reply.idle, sitting: null, shelf: null, revisited: null });
      if (letter.wants_topic) this.wantsTopic = reply.idle?.name === "preparing";
      if (this.isWaiting) this.connection.sendIn(this.#pollMs);
      this.#pollMs = this.isWaiting ? Math.min(1.5 * this.#pollMs, SLOWEST_POLL_MS) : FIRST_POLL_MS;
    }
    this.draw();
  }

  #seat(described) {
    const isNew = described.assignment !== this.sitting?.assignment;
    const due = isNew ? null : this.sitting.due;
    if (isNew) this.#clear();
    this.sitting = new Sitting(described);
    for (const entry of outbox.entries) this.sitting.apply(entry);
    // A new plan must not swap the document under the assessor's eyes.
    if (this.shelf.has(due)) this.sitting.putFirst(due);
    if (!this.sitting.answers.has(this.revisited)) this.revisited = null;
    this.shelf.stock(described);
    const behind = [...this.sitting.answers.keys()].slice(-KEPT_BEHIND);
    this.shelf.keepOnly([...this.sitting.upcoming, ...behind, this.revisited]);
  }

  #clear() {
    Object.assign(this, { idle: null, shelf: new Shelf(), revisited: null });
    this.#drafts.clear();
    this.#replaced = [];
    takeSeconds();
  }
}
