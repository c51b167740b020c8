// What the desk says while no document is on show.
import { find, make } from "./dom.js";
import { nameAnswer } from "./setup.js";

const panel = find("#pause");
let drawn = null;

const button = (key, cap, label, attributes = {}) =>
  make("button", { "data-key": key, ...attributes }, make("kbd", {}, cap), ` ${label}`);
const start = (label) => button("Enter", "Enter", label, { class: "primary", "data-start": "" });

function tally({ answers }) {
  const counts = new Map();
  const byGrade = [...answers.values()].sort((a, b) => (b.grade ?? -1) - (a.grade ?? -1));
  for (const name of byGrade.map(nameAnswer)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].map(([name, count]) => `${name}: ${count}`).join(" · ");
}

function describe({ sitting, idle, isWaiting, connection }) {
  if (isWaiting && connection.trouble) {
    return ["waiting", "Waiting for the connection", "The desk will go on by itself when it is back."];
  }
  if (isWaiting && idle?.name === "preparing") return ["waiting", idle.heading, idle.advice];
  if (isWaiting) return ["waiting", "One moment", "The next document is on its way."];
  if (sitting?.state === "lost") {
    return ["lost", "This topic is no longer yours", "It was left for a while, or the organiser moved it. All that you judged is kept."];
  }
  if (sitting) return ["finished", "Topic finished", tally(sitting)];
  if (["preparing", "choosing"].includes(idle.name)) {
    return ["ready", "Ready when you are", "You get one topic and see one document at a time. A digit key grades it and brings the next."];
  }
  return ["idle", idle.heading, idle.advice];
}

const CONTROLS = {
  waiting: () => [],
  ready: () => [start("Start judging")],
  lost: () => [start("Next topic")],
  finished: () => [start("Next topic"), button("u", "U", "Undo"), button("h", "H", "History")],
  idle: () => [button("Enter", "Enter", "Look again")],
};

export function drawPause(desk) {
  const words = desk.shown === null ? describe(desk) : [];
  if (words.join() === drawn) return;
  drawn = words.join();
  const [kind, heading, advice] = words;
  panel.hidden = !kind;
  if (!kind) return panel.replaceChildren();
  panel.dataset.kind = kind;
  panel.replaceChildren(
    make(desk.sitting ? "h2" : "h1", { id: "pause-heading" }, heading),
    make("p", {}, advice),
    make("div", { class: "row" }, ...CONTROLS[kind]()),
  );
  panel.focus({ preventScroll: true });
}
