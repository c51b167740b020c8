// A button marked data-confirm first shows its form's warning, if the form has one.
document.addEventListener("submit", (event) => {
  const { warning } = event.target.dataset;
  if (warning && event.submitter.matches("[data-confirm]") && !confirm(warning)) event.preventDefault();
});
