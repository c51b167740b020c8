// Highlighting words and passages in a document, and moving between the highlights.
import { make } from "./dom.js";

// More would slow the page and help nobody.
const MAX_HIGHLIGHTS = 2000;
const SETTLING_FRAMES = 4;

function textNodes(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

export function highlightTerms(root, pattern) {
  let remaining = MAX_HIGHLIGHTS;
  for (const node of textNodes(root)) {
    const pieces = [];
    let end = 0;
    for (const match of node.data.matchAll(pattern)) {
      if (remaining-- <= 0) break;
      pieces.push(node.data.slice(end, match.index), make("mark", match.groups.scanTerm ? { class: "scan-term" } : {}, match[0]));
      end = match.index + match[0].length;
    }
    if (pieces.length) node.replaceWith(...pieces, node.data.slice(end));
    if (remaining <= 0) return;
  }
}

export function describeHighlights(article) {
  const marks = [...(article?.querySelectorAll("mark") ?? [])];
  const current = marks.findIndex((mark) => mark.classList.contains("current"));
  return current < 0 ? `${marks.length} highlighted` : `${current + 1} of ${marks.length}`;
}

/** Centres the current highlight. The chunks that come into view take their real height, and move it. */
function scrollUntilSettled(mark, frames = SETTLING_FRAMES) {
  if (!mark.matches(".current")) return;
  mark.scrollIntoView({ block: "center" });
  if (frames && mark.closest(".chunk")) requestAnimationFrame(() => scrollUntilSettled(mark, frames - 1));
}

/** Moves to the next or previous highlight, wrapping around at the ends. */
export function jump(article, step) {
  const marks = [...article.querySelectorAll("mark")];
  const current = marks.findIndex((mark) => mark.classList.contains("current"));
  const next = marks.at((Math.max(current, step > 0 ? -1 : 0) + step) % marks.length);
  marks[current]?.classList.remove("current");
  next?.classList.add("current");
  if (next) scrollUntilSettled(next);
}

/** Returns the selected text, or else the sentence around the current highlight. */
export function chosenPassage(article) {
  const selection = getSelection();
  const isInside = article.contains(selection.anchorNode) && article.contains(selection.focusNode);
  if (isInside && !selection.isCollapsed) return selection.toString().trim();
  const mark = article.querySelector("mark.current");
  if (!mark) return "";
  const block = mark.closest("p, li, td, th, dd, dt, h1, h2, h3, h4, pre, div");
  const before = new Range();
  before.setStart(block, 0);
  before.setEndBefore(mark);
  const sentences = new Intl.Segmenter(undefined, { granularity: "sentence" });
  const text = block.textContent.replace(/\s/g, " ");
  return sentences.segment(text).containing(before.toString().length).segment.trim();
}

/** Underlines the passage in the document. White space is ignored, since a selection changes it. */
export function highlightPassage(article, passage) {
  CSS.highlights?.delete("passage");
  if (!article || !passage || !CSS.highlights) return;
  const removeSpaces = (text) => text.replace(/\s/g, "");
  const nodes = textNodes(article);
  const start = removeSpaces(article.textContent).indexOf(removeSpaces(passage));
  if (start < 0) return;
  const positionOf = (count) => {
    for (const node of nodes) {
      for (const { index } of node.data.matchAll(/\S/g)) if (count-- === 0) return [node, index];
    }
  };
  const [last, offset] = positionOf(start + removeSpaces(passage).length - 1);
  const range = new Range();
  range.setStart(...positionOf(start));
  range.setEnd(last, offset + 1);
  CSS.highlights.set("passage", new Highlight(range));
}
