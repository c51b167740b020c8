// The desk's entry point: binds each key and button to its action.
import { Desk } from "./desk.js";
import { moveFocus, openDialog, openHistory, openNote, watchDialogs } from "./dialogs.js";
import { find } from "./dom.js";
import { chosenPassage, jump } from "./highlights.js";
import { clickByKey, listenForKeys } from "./keys.js";
import { adoptLegacyOutboxes } from "./legacy-outboxes.js";
import { render, showHint, shownArticle } from "./render.js";
import { editScanTerms, watchScanTerms } from "./scan-terms.js";
import { nameAnswer, setup } from "./setup.js";
import { findSubtopicProblem, toggleSubtopicByKey, watchSubtopics } from "./subtopics.js";
import { sendSubmittedWriteUps } from "./write-ups.js";

await adoptLegacyOutboxes();
const desk = new Desk(render);
const SCALES = setup.scales;

function announce(text) {
  find("#announcer").textContent = `${text}. ${desk.state.done} of ${desk.state.total}.`;
}

function answer(fields) {
  desk.answer(fields);
  announce(nameAnswer(fields));
}

function giveGrade(grade, scale = SCALES.find((name) => desk.draft[name] === undefined)) {
  const { draft } = desk;
  const problem = findSubtopicProblem(desk.state, { answer: "grade", grade, subtopics: draft.subtopics });
  if (problem) return showHint(problem);
  draft[scale] = grade;
  find(`[data-scale="${scale}"] [data-grade="${grade}"]`).animate({ opacity: [0.3, 1] }, 300);
  if (SCALES.some((name) => draft[name] === undefined)) return desk.render();
  answer({ answer: "grade", ...draft });
}

function undo() {
  if (desk.shown !== null && SCALES.some((name) => name in desk.draft)) {
    for (const name of SCALES) delete desk.draft[name];
    desk.render();
  } else if (desk.undo()) announce("Undone");
}

function togglePassage() {
  const chosen = chosenPassage(shownArticle()).slice(0, setup.max_text_length);
  if (!chosen && !desk.draft.passage) return showHint("Select some text first, or press J to go to a highlighted word.");
  getSelection().removeAllRanges();
  showHint("");
  desk.updateDraft({ passage: chosen === desk.draft.passage ? "" : chosen });
}

function jumpBy(step) {
  jump(shownArticle(), step);
  desk.render();
}

const ALWAYS = {
  "?": () => openDialog("help"),
  g: () => openDialog("guidelines"),
};
const ON_A_TOPIC = {
  u: undo,
  h: () => openHistory(desk),
  s: editScanTerms,
  ArrowLeft: () => desk.stepThroughHistory(-1),
  ArrowRight: () => desk.stepThroughHistory(1),
  Escape: () => desk.revisit(null),
};
const ON_A_DOCUMENT = {
  ...Object.fromEntries(setup.grade_labels.map((_, grade) => [grade, () => giveGrade(grade)])),
  x: () => openDialog("cannot"),
  n: () => openNote(desk),
  p: togglePassage,
  j: () => jumpBy(1),
  k: () => jumpBy(-1),
  "+": () => openDialog("subtopic"),
};
const BETWEEN_TOPICS = { Enter: () => desk.takeTopic() };

/** Runs the action that a key has now. Returns whether it has one. */
function runAction(key) {
  const current = desk.shown !== null ? ON_A_DOCUMENT : !desk.isWaiting && BETWEEN_TOPICS;
  const action = { ...ALWAYS, ...(desk.state && !desk.connection.lostAccess && ON_A_TOPIC), ...current }[key];
  action?.();
  return Boolean(action);
}

listenForKeys((key) => {
  const dialog = find("dialog[open]");
  if (dialog) return clickByKey(dialog, key) || moveFocus(dialog, key);
  if (key === "Enter" && document.activeElement.matches("a, button, input")) return false;
  return runAction(key) || toggleSubtopicByKey(key);
});

document.addEventListener("click", ({ target, detail: clicks }) => {
  const button = target.closest("button");
  if (!button || button.closest("dialog")) return;
  if (button.dataset.key) runAction(button.dataset.key);
  // The second half of a double click would grade a document that nobody has read.
  else if (button.dataset.grade && clicks < 2) {
    giveGrade(Number(button.dataset.grade), button.parentElement.dataset.scale);
  }
});
// A button that is clicked takes neither the focus nor the selected passage.
for (const area of [".desk-top", "#answers", "#topic"]) {
  find(area).addEventListener("mousedown", (event) => {
    if (event.target.closest("button")) event.preventDefault();
  });
}
find("#expand-topic").addEventListener("click", ({ currentTarget: button }) => {
  button.ariaExpanded = button.ariaExpanded === "false";
});
find("#rejections button").addEventListener("click", () => {
  desk.rejections = [];
  desk.render();
});

watchDialogs(desk, answer);
watchScanTerms(desk);
watchSubtopics(desk, showHint);
desk.open(setup.initial);
sendSubmittedWriteUps(() => desk.connection.send());
