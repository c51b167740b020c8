// What each key and button does.
import { Desk } from "./desk.js";
import { moveFocus, openDialog, openHistory, openNote, watchDialogs } from "./dialogs.js";
import { find } from "./dom.js";
import { clickByKey, listenForKeys } from "./keys.js";
import { chosenPassage, jump } from "./marks.js";
import { editScanTerms, watchScanTerms } from "./scan.js";
import { draw, nudge, shownArticle } from "./screen.js";
import { nameAnswer, setup } from "./setup.js";
import { tickByKey, watchSubtopics } from "./subtopics.js";

const desk = new Desk(draw);
const SCALES = setup.scales;

function announce(text) {
  find("#announcer").textContent = `${text}. ${desk.sitting.done} of ${desk.sitting.total}.`;
}

function answer(fields) {
  desk.answer(fields);
  announce(nameAnswer(fields));
}

function giveGrade(grade, scale = SCALES.find((name) => desk.draft[name] === undefined)) {
  const { draft } = desk;
  if (grade === 0 && draft.subtopics.length) {
    return nudge("It covers a subtopic, so it needs a higher grade. Or untick the subtopic.");
  }
  draft[scale] = grade;
  find(`[data-scale="${scale}"] [data-grade="${grade}"]`).animate({ opacity: [0.3, 1] }, 300);
  if (SCALES.some((name) => draft[name] === undefined)) return desk.draw();
  answer({ answer: "grade", ...draft });
}

function undo() {
  if (desk.shown !== null && SCALES.some((name) => name in desk.draft)) {
    for (const name of SCALES) delete desk.draft[name];
    desk.draw();
  } else if (desk.undo()) announce("Undone");
}

function keepPassage() {
  const chosen = chosenPassage(shownArticle()).slice(0, setup.longest_text);
  if (!chosen && !desk.draft.passage) return nudge("Select some text first, or jump to a marked word with J.");
  getSelection().removeAllRanges();
  nudge("");
  desk.amend({ passage: chosen === desk.draft.passage ? "" : chosen });
}

function jumpBy(step) {
  jump(shownArticle(), step);
  desk.draw();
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
  ...Object.fromEntries(setup.labels.map((_, grade) => [grade, () => giveGrade(grade)])),
  x: () => openDialog("cannot"),
  n: () => openNote(desk),
  p: keepPassage,
  j: () => jumpBy(1),
  k: () => jumpBy(-1),
  "+": () => openDialog("subtopic"),
};
const BETWEEN_TOPICS = { Enter: () => desk.takeTopic() };

function act(key) {
  const now = desk.shown !== null ? ON_A_DOCUMENT : !desk.isWaiting && BETWEEN_TOPICS;
  const action = { ...ALWAYS, ...(desk.sitting && ON_A_TOPIC), ...now }[key];
  action?.();
  return Boolean(action);
}

listenForKeys((key) => {
  const dialog = find("dialog[open]");
  if (dialog) return clickByKey(dialog, key) || moveFocus(dialog, key);
  if (key === "Enter" && document.activeElement.matches("a, button, input")) return false;
  return act(key) || tickByKey(key);
});

document.addEventListener("click", ({ target, detail: clicks }) => {
  const button = target.closest("button");
  if (!button || button.closest("dialog")) return;
  if (button.dataset.key) act(button.dataset.key);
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
find("#refusals button").addEventListener("click", () => {
  desk.refusals = [];
  desk.draw();
});

watchDialogs(desk, answer);
watchScanTerms(desk);
watchSubtopics(desk);
desk.open(setup.opening);
