// Selecting the subtopics that a document covers, and adding subtopics.
import { post } from "./connection.js";
import { find, make } from "./dom.js";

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

export function toggleSubtopicByKey(key) {
  const box = list?.querySelector(`[data-letter="${CSS.escape(key)}"]`);
  box?.click();
  return Boolean(box);
}

async function send(form, assignment) {
  try {
    const body = new URLSearchParams({ assignment, text: form.elements.text.value });
    return await (await post(form.action, body)).json();
  } catch {
    return { error: "The subtopic could not be sent. Try again when the connection returns." };
  }
}

export function watchSubtopics(desk) {
  if (!list) return;
  list.addEventListener("change", () => {
    desk.draft.subtopics = [...list.querySelectorAll(":checked")].map((box) => box.value);
  });
  const form = find("#subtopic form[action]");
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const { subtopics, error = "" } = await send(form, desk.state.assignment);
    find("#subtopic .errorlist").textContent = error;
    if (error) return;
    const known = new Set(desk.state.topic.subtopics.map(({ id }) => id));
    desk.state.topic.subtopics = subtopics;
    // The assessor found the new subtopic in the shown document, so that document covers it.
    desk.draft.subtopics.push(...subtopics.slice(-1).map(({ id }) => id).filter((id) => !known.has(id)));
    form.reset();
    find("#subtopic").close();
    desk.render();
  });
}
