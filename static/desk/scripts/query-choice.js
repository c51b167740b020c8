// Keys and timing for the page on which an assessor chooses a query.
import { clickByKey, listenForKeys } from "./keys.js";
import { takeSeconds } from "./timing.js";

const form = document.querySelector("form[data-timed]");
const { loading_seconds: loading, active_seconds: active } = form.elements;

loading.value = performance.now() / 1000;
form.addEventListener("submit", () => (active.value = takeSeconds()));
listenForKeys((key) => clickByKey(form, key));
