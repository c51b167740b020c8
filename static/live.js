// Report pages that update by themselves. An update keeps the reader's place, and one that fails is reported.

const FAILURES = {
  unreachable: "The server does not answer, so this page may be out of date. It will update when the server is back.",
  error: "The server answered with an error, so this page may be out of date. It keeps trying.",
  refused: "You no longer have access to this campaign, so this page is not updated.",
};

function showFailure(failure) {
  const freshness = document.getElementById("freshness");
  if (freshness.textContent === FAILURES[failure]) return;
  const notice = Object.assign(document.createElement("p"), { className: "notice warning", role: "alert" });
  notice.textContent = FAILURES[failure];
  freshness.classList.add("has-problem");
  freshness.replaceChildren(notice);
}

/** Returns a function that finds an element's counterpart after an update, even if its row has moved. */
function locate(element) {
  const scope = CSS.escape(element.closest("[id]").id);
  const href = element.getAttribute("href");
  const own = element.localName + (href ? `[href="${CSS.escape(href)}"]` : "");
  const findAll = () => [...document.querySelectorAll(element.id ? `#${scope}` : `#${scope} ${own}`)];
  const index = findAll().indexOf(element);
  return () => findAll()[index];
}

/** Returns a function that restores the tables' scroll positions and the focus. */
function savePlace(live) {
  const tables = [...live.querySelectorAll(".scroll")].map((table) => [locate(table), table.scrollLeft]);
  const findFocused = live.contains(document.activeElement) ? locate(document.activeElement) : null;
  return () => {
    for (const [findTable, left] of tables) findTable()?.scrollTo({ left, behavior: "instant" });
    findFocused?.()?.focus({ preventScroll: true });
  };
}

const isUpdate = ({ target }) => ["live", "freshness"].includes(target.id);
let restorePlace = null;

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!isUpdate(detail)) return;
  const { target, xhr } = detail;
  if (detail.isError) {
    showFailure(xhr.status >= 500 ? "error" : "refused");
  } else if (target.id === "live") {
    // A click or a drag would be lost. The next poll asks for the update again.
    detail.shouldSwap = !target.matches(":active");
    restorePlace = detail.shouldSwap ? savePlace(target) : null;
  }
});

document.addEventListener("htmx:afterSwap", ({ target }) => target.id === "live" && restorePlace?.());

for (const type of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(type, ({ detail }) => isUpdate(detail) && showFailure("unreachable"));
}
