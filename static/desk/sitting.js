// Where the assessor stands on a topic: the server's last word, and the answers given since.
import { isGraded, isRelevant } from "./setup.js";

// A fork is [document, the fork if it is not relevant, the fork if it is].
const documentsOf = (fork) => (fork ? [fork[0], ...documentsOf(fork[1]), ...documentsOf(fork[2])] : []);

export class Sitting {
  constructor({ assignment, topic, state, done, total, fork, line, answers }) {
    Object.assign(this, { assignment, topic, state, done, total, fork, line });
    this.answers = new Map(answers.map((answer) => [answer.document, answer]));
  }

  get isFinished() {
    // While the worker is planning, an open topic has no total.
    return this.done >= this.total && (this.total > 0 || this.state === "finished");
  }

  /** The document to judge now, if there is one. */
  get due() {
    return this.state === "lost" || this.isFinished ? null : (this.fork?.[0] ?? null);
  }

  /** The one that is due, and the next for either answer. */
  get nearest() {
    return [this.fork, this.fork?.[1], this.fork?.[2]].filter(Boolean).map(([key]) => key);
  }

  get upcoming() {
    return [...documentsOf(this.fork), ...this.line];
  }

  /** Harmless for an entry that the server had already counted. */
  apply(entry) {
    if (entry.assignment !== this.assignment) return;
    this.done += isGraded(entry) - isGraded(this.answers.get(entry.document));
    if (entry.answer === "undo") {
      this.answers.delete(entry.document);
      this.putFirst(entry.document);
    } else {
      this.answers.set(entry.document, entry);
      this.#skipAnswered();
    }
  }

  putFirst(key) {
    if (!this.answers.has(key) && this.fork?.[0] !== key) this.fork = [key, this.fork, this.fork];
  }

  #skipAnswered() {
    while (this.fork && this.answers.has(this.fork[0])) {
      this.fork = this.fork[isRelevant(this.answers.get(this.fork[0])) ? 2 : 1];
    }
    const spare = this.line.find((key) => !this.answers.has(key));
    if (!this.fork && spare) this.fork = [spare, null, null];
  }
}
