// What the server said about the campaign and the assessor when it made the page.
export const setup = JSON.parse(document.getElementById("setup").textContent);

export const isGraded = (answer) => answer?.answer === "grade";
export const isRelevant = (answer) => isGraded(answer) && answer.grade >= setup.min_grade;

export function nameAnswer(answer) {
  if (!isGraded(answer)) return "Cannot judge";
  return setup.scales.map((scale) => setup.labels[answer[scale]]).join(", then ");
}
