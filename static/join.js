// A link's secret is its fragment. It goes into the form, and out of the browser's history.
const field = document.querySelector("[name=link]");

function takeSecret() {
  if (!location.hash) return;
  field.value = location.hash.slice(1);
  field.closest(".field").hidden = true;
  history.replaceState(null, "", location.pathname);
  htmx.trigger("#greeting", "greet");
}

addEventListener("DOMContentLoaded", takeSecret);
addEventListener("hashchange", takeSecret);
