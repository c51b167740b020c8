// The boxes that open over the desk.
import { find, make } from "./dom.js";
import { isGraded, isRelevant, nameAnswer } from "./setup.js";

export const openDialog = (name) => find(`dialog#${name}`)?.showModal();

function historyRow(answer, gists) {
  const tone = isRelevant(answer) ? "success" : isGraded(answer) ? "" : "warning";
  const remarks = [answer.reason, answer.note].filter(Boolean).join(" · ");
  const button = make(
    "button",
    { name: "key", value: answer.document },
    make("span", { class: `badge ${tone}` }, nameAnswer(answer)),
    make("bdi", {}, gists.get(answer.document) || answer.document),
    make("bdi", { class: "hint" }, remarks),
  );
  return make("li", {}, button);
}

export function openHistory({ sitting, shelf }) {
  const rows = [...sitting.answers.values()].reverse().map((answer) => historyRow(answer, shelf.gists));
  find("#history ol").replaceChildren(...rows);
  find("#history .hint").textContent = rows.length ? "Open one to read it again or to change it." : "None yet.";
  openDialog("history");
}

export function openNote(desk) {
  find("#note textarea").value = desk.draft.note;
  openDialog("note");
}

/** The arrow keys move through a box's list of choices. */
export function moveFocus(dialog, key) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  const choices = [...dialog.querySelectorAll("button[name], input[name]")];
  if (!step || !choices.length) return false;
  choices[choices.indexOf(document.activeElement) + step]?.focus();
  return true;
}

function onAnswer(name, field, act) {
  find(`dialog#${name}`).addEventListener("submit", (event) => {
    const value = new FormData(event.target, event.submitter).get(field);
    if (value === null) return;
    // Closed first, so that the focus can go to the next document.
    event.preventDefault();
    event.currentTarget.close();
    event.target.reset();
    act(value);
  });
}

export function watchDialogs(desk, answer) {
  onAnswer("history", "key", (key) => desk.revisit(key));
  onAnswer("cannot", "reason", (reason) => answer({ answer: "cannot", reason }));
  onAnswer("note", "note", (note) => desk.amend({ note: note.trim() }));
  find("#note textarea").addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  });
}
