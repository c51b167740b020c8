// Draws the desk as it stands. It can be called at any time, and touches only what changed.
import { find, make, setText } from "./dom.js";
import { describeMarks, highlightPassage } from "./marks.js";
import { outbox } from "./outbox.js";
import { drawPause } from "./pause.js";
import { prepareMarks } from "./scan.js";
import { nameAnswer } from "./setup.js";
import { drawSubtopics } from "./subtopics.js";

const SAVING = { saved: "Saved", saving: "Saving", offline: "Offline", "signed-out": "Signed out" };
const paper = find("#paper");

export const shownArticle = () => paper.firstElementChild;

export function draw(desk) {
  prepareMarks(desk);
  drawTopic(desk);
  drawDocument(desk);
  drawAnswers(desk);
  drawSubtopics(desk);
  drawPause(desk);
  drawSaving(desk);
  drawRefusals(desk);
  desk.shelf?.buildAhead(desk.sitting.nearest);
}

/** A word of help, until the next document. */
export function nudge(text) {
  find("#nudge").hidden = !text;
  setText(find("#nudge"), text);
}

function drawTopic({ sitting }) {
  find("#topic").hidden = !sitting;
  if (!sitting) return;
  for (const field of document.querySelectorAll("#topic [data-field]")) {
    setText(field, sitting.topic[field.dataset.field]);
  }
  if (!sitting.total) return setText(find("#count"), "");
  setText(find("#count"), `${sitting.done} of ${sitting.total}`);
  Object.assign(find("#progress"), { max: sitting.total, value: sitting.done });
}

function drawDocument(desk) {
  const article = desk.shown === null ? null : desk.shelf.article(desk.shown);
  const previous = shownArticle();
  if (article !== previous) {
    const isSameDocument = article && previous?.dataset.document === desk.shown;
    paper.replaceChildren(...(article ? [article] : []));
    if (article) Object.assign(article.dataset, { topic: desk.sitting.topic.key, document: desk.shown });
    if (!isSameDocument) turnPage(article);
  }
  setText(find("#mark-count"), describeMarks(article));
  highlightPassage(article, article && desk.draft.passage);
}

function turnPage(article) {
  nudge("");
  // An open box was about the document that has gone.
  for (const dialog of document.querySelectorAll("#cannot[open], #note[open], #subtopic[open]")) dialog.close();
  // Space must scroll, not press the button that was clicked last.
  article?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function drawAnswers(desk) {
  const isShown = desk.shown !== null;
  const given = isShown ? desk.sitting.answers.get(desk.shown) : undefined;
  find("#answers").hidden = find(".scan").hidden = !isShown;
  find("#revisiting").hidden = !given;
  if (!isShown) return;
  if (given) setText(find("#revisiting span"), `You answered “${nameAnswer(given)}”. Grade it again to change that.`);

  const { draft } = desk;
  const scales = [...document.querySelectorAll("[data-scale]")];
  const next = scales.find((scale) => draft[scale.dataset.scale] === undefined);
  for (const scale of scales) {
    const chosen = draft[scale.dataset.scale] ?? given?.[scale.dataset.scale];
    scale.classList.toggle("next", scale === next);
    for (const button of scale.querySelectorAll("button")) {
      button.ariaPressed = Number(button.dataset.grade) === chosen;
    }
  }
  find("#evidence").hidden = !draft.passage && !draft.note;
  setText(find("#evidence q"), draft.passage);
  setText(find("#evidence span"), draft.note);
  const last = desk.lastAnswer;
  setText(find("#last"), last ? `“${nameAnswer(last)}”` : "");
}

function drawSaving({ connection: { trouble } }) {
  const waiting = outbox.entries.length;
  const state = trouble ?? (waiting ? "saving" : "saved");
  find("#saving").dataset.state = state;
  setText(find("#saving"), SAVING[state] + (trouble && waiting ? `, ${waiting} to send` : ""));
  find("#offline").hidden = trouble !== "offline";
  find("#signed-out").hidden = trouble !== "signed-out";
  find("#unkept").hidden = !(trouble && outbox.isAtRisk);
}

function drawRefusals({ refusals }) {
  const list = find("#refusals ul");
  find("#refusals").hidden = !refusals.length;
  if (list.children.length === refusals.length) return;
  const say = ({ document, reason }) => make("li", {}, `Your answer for ${document} was not stored. ${reason}`);
  list.replaceChildren(...refusals.map(say));
}
