// A link's secret is its fragment. It goes into the form, and out of the browser's history.
const field = document.querySelector("[name=link]");

function takeSecret() {
  if (!location.hash || !document.querySelector("#greeting")) return;
  field.value = location.hash.slice(1);
  field.closest(".field").hidden = true;
  history.replaceState(null, "", location.pathname);
  htmx.trigger("#greeting", "greet");
}

addEventListener("DOMContentLoaded", takeSecret);
addEventListener("hashchange", takeSecret);

// Signing in replaces the session's cookie. A second click would send the old one, and so sign
// the browser out of its other links.
let isSent = false;
field.form.addEventListener("submit", (event) => {
  if (isSent) event.preventDefault();
  isSent = true;
});
for (const event of ["pageshow", "hashchange", "input"]) addEventListener(event, () => (isSent = false));
