// The panel that takes the document's place when there is none to show.
import { find, make } from "./dom.js";
import { outbox } from "./outbox.js";
import { nameAnswer, setup } from "./setup.js";

const panel = find("#status-panel");
let rendered = null;

const button = (key, keyLabel, label, attributes = {}) =>
  make("button", { "data-key": key, ...attributes }, make("kbd", {}, keyLabel), ` ${label}`);
const startButton = (label) => button("Enter", "Enter", label, { class: "primary", "data-start": "" });
const topicsLink = () => make("a", { class: "button", href: setup.topics_url }, "Your topics");

function countAnswers({ answers }) {
  const counts = new Map();
  const byGrade = [...answers.values()].sort((a, b) => (b.grade ?? -1) - (a.grade ?? -1));
  for (const name of byGrade.map(nameAnswer)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].map(([name, count]) => `${name}: ${count}`).join(" · ");
}

const WAITS = {
  offline: { heading: "Waiting for the connection", advice: "Judging continues automatically when the connection returns." },
  "server-error": { heading: "Waiting for the server", advice: "Judging continues automatically when the server works again." },
  "signed-out": { heading: "You are signed out", advice: "Judging continues automatically when you have signed in again." },
};

function describeWait({ noTopic, connection }) {
  if (connection.failure) return WAITS[connection.failure];
  return noTopic?.code === "preparing" ? noTopic : { heading: "Please wait", advice: "The next document is loading." };
}

function describeLostAccess({ heading, advice }) {
  const count = outbox.entries.length;
  const unsent = count === 1 ? "Your last answer was" : `Your last ${count} answers were`;
  return { heading, advice: count ? `${advice} ${unsent} not stored, and will be sent only if your access returns.` : advice };
}

function describeStatus(desk) {
  const { state, noTopic } = desk;
  if (desk.connection.lostAccess) return { status: "no-access", ...describeLostAccess(desk.connection.lostAccess) };
  if (desk.isWaiting) return { status: "waiting", ...describeWait(desk) };
  if (state?.isUnassigned) {
    return {
      status: "unassigned",
      heading: "This topic is no longer assigned to you",
      advice: "You were away for a long time, the organiser changed the assignment, or the budget ran out. All your judgments are kept.",
    };
  }
  if (state) return { status: "finished", heading: "Topic finished", advice: countAnswers(state) };
  if (["preparing", "choosing"].includes(noTopic.code)) {
    return {
      status: "ready",
      heading: "Ready to start",
      advice: "You get one topic and see one document at a time. Press a number key to grade the document and see the next one.",
    };
  }
  return { status: "no-topic", ...noTopic };
}

const BUTTONS = {
  waiting: () => [],
  "no-access": () => [],
  ready: () => [startButton("Start judging"), topicsLink()],
  unassigned: () => [startButton("Next topic"), button("h", "H", "History"), topicsLink()],
  finished: () => [startButton("Next topic"), button("u", "U", "Undo"), button("h", "H", "History"), topicsLink()],
  "no-topic": () => [button("Enter", "Enter", "Check again"), topicsLink()],
};

export function renderStatusPanel(desk) {
  const { status, heading, advice } = desk.shown === null ? describeStatus(desk) : {};
  const content = [status, heading, advice].join();
  if (content === rendered) return;
  rendered = content;
  panel.hidden = !status;
  if (!status) return panel.replaceChildren();
  panel.dataset.status = status;
  panel.replaceChildren(
    make(find("#topic").hidden ? "h1" : "h2", { id: "status-heading" }, heading),
    make("p", {}, advice),
    make("div", { class: "row" }, ...BUTTONS[status]()),
  );
  panel.focus({ preventScroll: true });
}
