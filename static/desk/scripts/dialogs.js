// The desk's dialogs.
import { find, make } from "./dom.js";
import { isGraded, isRelevant, nameAnswer } from "./setup.js";
import { nameSubtopics } from "./subtopics.js";

export const openDialog = (name) => find(`dialog#${name}`)?.showModal();

function historyRow(state, answer, snippets) {
  const tone = isRelevant(answer) ? "success" : isGraded(answer) ? "" : "warning";
  const comments = [nameSubtopics(state, answer), answer.reason, answer.note].filter(Boolean).join(" · ");
  const button = make(
    "button",
    { name: "key", value: answer.document },
    make("span", { class: `badge ${tone}` }, nameAnswer(answer)),
    make("bdi", {}, snippets.get(answer.document) || answer.document),
    make("bdi", { class: "hint" }, comments),
  );
  return make("li", {}, button);
}

export function openHistory({ state, cache }) {
  const rows = [...state.answers.values()].reverse().map((answer) => historyRow(state, answer, cache.snippets));
  find("#history ol").replaceChildren(...rows);
  find("#history .hint").textContent = rows.length ? "Select a document to read it again or to change your answer." : "You have not judged a document yet.";
  openDialog("history");
}

export function openNote(desk) {
  find("#note textarea").value = desk.draft.note;
  openDialog("note");
}

/** Moves the focus through a dialog's choices with the arrow keys. Returns whether it used the key. */
export function moveFocus(dialog, key) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  const choices = [...dialog.querySelectorAll("button[name], input[name]")];
  if (!step || !choices.length) return false;
  choices[choices.indexOf(document.activeElement) + step]?.focus();
  return true;
}

function onSubmit(name, field, handle) {
  find(`dialog#${name}`).addEventListener("submit", (event) => {
    const value = new FormData(event.target, event.submitter).get(field);
    if (value === null) return;
    // Closed first, so that the focus can go to the next document.
    event.preventDefault();
    event.currentTarget.close();
    event.target.reset();
    handle(value);
  });
}

export function watchDialogs(desk, answer) {
  onSubmit("history", "key", (key) => desk.revisit(key));
  onSubmit("cannot", "reason", (reason) => answer({ answer: "cannot", reason }));
  onSubmit("note", "note", (note) => desk.updateDraft({ note: note.trim() }));
  find("#note textarea").addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  });
}
