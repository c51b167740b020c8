// Keys and timing for the pages on which an assessor chooses a query and writes its topic.
import { clickByKey, listenForKeys } from "./keys.js";
import { takeSeconds } from "./timing.js";

const form = document.querySelector("form[data-timed]");
const { loading_seconds: loading, active_seconds: active } = form.elements;

if (loading) loading.value = performance.now() / 1000;
// A form that came back with an error already holds the time spent on it.
form.addEventListener("submit", () => (active.value = Number(active.value) + takeSeconds()));
listenForKeys((key) => clickByKey(form, key));
