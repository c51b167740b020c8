// Renders the desk's state. It can be called at any time, and updates only what changed.
import { find, make, setText } from "./dom.js";
import { describeHighlights, highlightPassage } from "./highlights.js";
import { outbox } from "./outbox.js";
import { prepareHighlights } from "./scan-terms.js";
import { nameAnswer } from "./setup.js";
import { renderStatusPanel } from "./status-panel.js";
import { isWorkAtRisk } from "./storage.js";
import { renderSubtopics } from "./subtopics.js";

const SAVE_LABELS = {
  saved: "Saved",
  saving: "Saving",
  rejected: "Not all saved",
  offline: "Offline",
  "server-error": "Server error",
  "signed-out": "Signed out",
  "no-access": "No access",
};
const container = find("#document");

export const shownArticle = () => container.firstElementChild;

export function render(desk) {
  prepareHighlights(desk);
  renderTopic(desk);
  renderDocument(desk);
  renderAnswers(desk);
  renderSubtopics(desk);
  renderStatusPanel(desk);
  renderSaving(desk);
  renderRejections(desk);
  desk.cache?.buildAhead(desk.state.nextDocuments);
}

/** Shows a hint above the grades until the next document. */
export function showHint(text) {
  find("#answer-hint").hidden = !text;
  setText(find("#answer-hint"), text);
}

function renderTopic({ state, connection }) {
  find("#topic").hidden = !state || Boolean(connection.lostAccess);
  if (!state) return;
  for (const field of document.querySelectorAll("#topic [data-field]")) {
    setText(field, state.topic[field.dataset.field]);
  }
  find("#edit-topic").hidden = !state.editUrl;
  find("#edit-topic a").href = state.editUrl ?? "";
  if (!state.total) return setText(find("#count"), "");
  setText(find("#count"), `${state.done} of ${state.total}`);
  Object.assign(find("#progress"), { max: state.total, value: state.done });
}

function renderDocument(desk) {
  const article = desk.shown === null ? null : desk.cache.article(desk.shown);
  const previous = shownArticle();
  if (article !== previous) {
    const isSameDocument = article && previous?.dataset.document === desk.shown;
    container.replaceChildren(...(article ? [article] : []));
    if (article) Object.assign(article.dataset, { topic: desk.state.topic.key, document: desk.shown });
    if (!isSameDocument) resetView(article);
  }
  setText(find("#highlight-count"), describeHighlights(article));
  highlightPassage(article, article && desk.draft.passage);
}

function resetView(article) {
  showHint("");
  // An open dialog was about the previous document.
  for (const dialog of document.querySelectorAll("#cannot[open], #note[open], #subtopic[open]")) dialog.close();
  // On a phone, the expanded topic would cover the new document.
  find("#expand-topic").ariaExpanded = false;
  // Space must scroll, not press the button that was clicked last.
  article?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function renderAnswers(desk) {
  const isShown = desk.shown !== null;
  const given = isShown ? desk.state.answers.get(desk.shown) : undefined;
  find("#answers").hidden = find(".scan").hidden = !isShown;
  find("#revisiting").hidden = !given;
  if (!isShown) return;
  if (given) setText(find("#revisiting span"), `You answered “${nameAnswer(given)}”. To change your answer, grade it again.`);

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
  find("#comments").hidden = !draft.passage && !draft.note;
  setText(find("#comments q"), draft.passage);
  setText(find("#comments span"), draft.note);
  setText(find("#last-answer"), nameUndoStep(desk.state));
}

/** Names what undo would take back: an answer, or only its note or passage. */
function nameUndoStep({ answers, undoSteps }) {
  const { document, replaced } = undoSteps.at(-1) ?? {};
  const last = answers.get(document);
  if (!last) return "";
  const isSameAnswer = replaced && nameAnswer(replaced) === nameAnswer(last);
  const comment = isSameAnswer && ["note", "passage"].find((name) => (replaced[name] ?? "") !== (last[name] ?? ""));
  return comment || `“${nameAnswer(last)}”`;
}

function renderSaving({ connection: { failure }, rejections }) {
  const unsent = outbox.entries.length;
  const status = failure ?? (unsent ? "saving" : rejections.length ? "rejected" : "saved");
  find("#saving").dataset.state = status;
  find("#saving").classList.toggle("failed", Boolean(failure) || status === "rejected");
  setText(find("#saving"), SAVE_LABELS[status] + (failure && unsent ? `, ${unsent} to send` : ""));
  for (const notice of document.querySelectorAll("[data-failure]")) notice.hidden = notice.id !== failure;
  find("#no-storage").hidden = !(failure && isWorkAtRisk());
}

function renderRejections({ rejections }) {
  const list = find("#rejections ul");
  find("#rejections").hidden = !rejections.length;
  if (list.children.length === rejections.length) return;
  const item = ({ document, reason }) => make("li", {}, `Your answer for ${document} was not stored. ${reason}`);
  list.replaceChildren(...rejections.map(item));
}
