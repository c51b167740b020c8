// An assignment's state in the browser: the server's latest reply, plus the answers given since.
import { isGraded, isRelevant } from "./setup.js";

const childrenOf = (tree) => [tree.if_not_relevant, tree.if_relevant].filter(Boolean);
const documentsOf = (tree) => [tree.document, ...childrenOf(tree).flatMap(documentsOf)];

export class AssignmentState {
  #total;

  /** Takes the server's `AssignmentState`: see judging/desk/protocol.py. */
  constructor({ assignment, topic, edit_url: editUrl, status, done, total, tree, fallback, answers, undo_steps: undoSteps }) {
    Object.assign(this, { assignment, topic, editUrl, status, done, tree, fallback, undoSteps });
    this.#total = total;
    this.answers = new Map(answers.map((answer) => [answer.document, answer]));
  }

  /** Zero until the topic is planned. It grows when a finished topic's "cannot judge" becomes a grade. */
  get total() {
    return this.#total && Math.max(this.#total, this.done);
  }

  get isUnassigned() {
    return this.status === "unassigned";
  }

  get isFinished() {
    // While the worker is planning, an open topic has no total.
    return this.done >= this.total && (this.total > 0 || this.status === "finished");
  }

  /** The document to judge now, or null. */
  get currentDocument() {
    return this.isUnassigned || this.isFinished ? null : (this.tree?.document ?? null);
  }

  /** The current document, and the one that follows each answer to it. */
  get nextDocuments() {
    return this.tree ? [this.tree, ...childrenOf(this.tree)].map((node) => node.document) : [];
  }

  get prefetchedDocuments() {
    return [...(this.tree ? documentsOf(this.tree) : []), ...this.fallback];
  }

  /** Applies an outbox entry. One that the server has already counted changes nothing. */
  apply({ undoes, ...entry }) {
    if (entry.assignment !== this.assignment) return;
    this.#updateUndoSteps(entry, undoes);
    this.done += isGraded(entry) - isGraded(this.answers.get(entry.document));
    if (entry.answer === "undo") {
      this.answers.delete(entry.document);
      this.makeCurrent(entry.document);
    } else {
      this.answers.set(entry.document, entry);
      this.#skipAnswered();
    }
  }

  /** Puts an unanswered document before all others. */
  makeCurrent(key) {
    if (this.answers.has(key) || this.tree?.document === key) return;
    this.tree = { document: key, if_not_relevant: this.tree, if_relevant: this.tree };
  }

  #updateUndoSteps({ submission_id: id, document, answer }, undoes) {
    if (answer === "undo") this.undoSteps = this.undoSteps.filter((step) => step.document !== document);
    else if (undoes) this.undoSteps = this.undoSteps.filter((step) => step.submission_id !== undoes);
    else if (!this.undoSteps.some((step) => step.submission_id === id)) {
      this.undoSteps.push({ submission_id: id, document, replaced: this.answers.get(document) });
    }
  }

  #skipAnswered() {
    while (this.tree && this.answers.has(this.tree.document)) {
      this.tree = isRelevant(this.answers.get(this.tree.document)) ? this.tree.if_relevant : this.tree.if_not_relevant;
    }
    const unanswered = this.fallback.find((key) => !this.answers.has(key));
    if (!this.tree && unanswered) this.tree = { document: unanswered };
  }
}
