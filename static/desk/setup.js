// What the server said about the campaign and the assessor when it made the page.
export const setup = JSON.parse(document.getElementById("setup").textContent);

export const isGraded = (answer) => answer?.answer === "grade";
export const isRelevant = (answer) => isGraded(answer) && answer.grade >= setup.min_grade;

export function nameAnswer(answer) {
  if (!isGraded(answer)) return "Cannot judge";
  const grades = setup.kind === "session" ? [answer.first_query_grade, answer.grade] : [answer.grade];
  return grades.map((grade) => setup.labels[grade]).join(", then ");
}
