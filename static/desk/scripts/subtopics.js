// Selecting the subtopics that a document covers, and adding subtopics.
import { post } from "./connection.js";
import { find, make } from "./dom.js";
import { isGraded, isRelevant } from "./setup.js";

// The alphabet, without the desk's other keys.
const LETTERS = "abcdefilmoqrtvwyz";
const list = find("#subtopics");

function row({ id, text }, position) {
  const letter = LETTERS[position];
  const box = make("input", { type: "checkbox", value: id, "data-letter": letter ?? "" });
  const keyLabel = letter ? make("kbd", {}, letter.toUpperCase()) : make("span");
  return make("label", {}, box, keyLabel, make("span", { dir: "auto" }, text));
}

export function renderSubtopics(desk) {
  if (!list || !desk.state) return;
  const { topic } = desk.state;
  const listed = JSON.stringify(topic.subtopics);
  if (list.dataset.listed !== listed) list.replaceChildren(...topic.subtopics.map(row));
  list.dataset.listed = listed;
  find("#subtopic-choices").disabled = desk.shown === null;
  for (const box of list.querySelectorAll("input")) {
    box.checked = desk.shown !== null && desk.draft.subtopics.includes(box.value);
  }
}

/** Names the subtopics of an answer, for the history. */
export function nameSubtopics({ topic }, answer) {
  if (!list || !topic.subtopics.length) return "";
  const covered = topic.subtopics.filter(({ id }) => answer.subtopics?.includes(id));
  return covered.map(({ text }) => text).join(", ") || (isRelevant(answer) ? "No subtopic" : "");
}

export function toggleSubtopicByKey(key) {
  const box = list?.querySelector(`[data-letter="${CSS.escape(key)}"]`);
  box?.click();
  return Boolean(box);
}

/** Says why an answer does not fit its subtopics, or returns "" if it does. */
export function findSubtopicProblem({ topic }, answer) {
  if (answer.subtopics.length && !(isGraded(answer) && answer.grade)) {
    return "A document that covers a subtopic needs a higher grade. Choose one, or unselect the subtopic.";
  }
  if (list && topic.subtopics.length && isRelevant(answer) && !answer.subtopics.length) {
    return "A relevant document needs a subtopic. Select one, press + to add one, or choose a lower grade.";
  }
  return "";
}

/** Sets the shown document's subtopics. On a judged document they are saved at once, if they fit its grade. */
function select(desk, subtopics, showHint) {
  const given = desk.state.answers.get(desk.shown);
  const problem = given && findSubtopicProblem(desk.state, { ...given, subtopics });
  showHint(problem ? `This change is not saved yet. ${problem}` : "");
  if (!problem) return desk.updateDraft({ subtopics });
  desk.draft.subtopics = subtopics;
  desk.render();
}

async function send(form, assignment) {
  try {
    const body = new URLSearchParams({ assignment, text: form.elements.text.value });
    return await (await post(form.action, body)).json();
  } catch {
    return { error: "The subtopic could not be sent. Try again when the connection returns." };
  }
}

export function watchSubtopics(desk, showHint) {
  if (!list) return;
  list.addEventListener("change", () => {
    select(desk, [...list.querySelectorAll(":checked")].map((box) => box.value), showHint);
  });
  const form = find("#subtopic form[action]");
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const { shown, state: { assignment } } = desk;
    const text = form.elements.text.value.trim().toLowerCase();
    const { subtopics, error = "" } = await send(form, assignment);
    find("#subtopic .errorlist").textContent = error;
    if (error) return;
    form.reset();
    find("#subtopic").close();
    if (desk.state?.assignment !== assignment) return;
    desk.state.topic.subtopics = subtopics;
    // A reply that is already on its way may lack the subtopic.
    desk.connection.send();
    const added = subtopics.find((known) => known.text.toLowerCase() === text) ?? subtopics.at(-1);
    // The assessor found the subtopic in that document, so the document covers it.
    if (desk.shown === shown) select(desk, [...new Set([...desk.draft.subtopics, added.id])], showHint);
    else desk.render();
  });
}
