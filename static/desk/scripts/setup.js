// The page's settings and first state: `PageSetup` in judging/desk/protocol.py.
export const setup = JSON.parse(document.getElementById("setup").textContent);

export const isGraded = (answer) => answer?.answer === "grade";
export const isRelevant = (answer) => isGraded(answer) && answer.grade >= setup.min_grade;

export function nameAnswer(answer) {
  if (!isGraded(answer)) return "Cannot judge";
  return setup.scales.map((scale) => setup.grade_labels[answer[scale]]).join(", then ");
}
