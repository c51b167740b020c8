// A document's images: loading and decoding them ahead, and marking words on a PDF's pages.

const SVG = "http://www.w3.org/2000/svg";
const MAX_BOXES = 2000;

function makeSvg(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** Draws a box on each page's image over every word that matches. Call it before the text is split by marks. */
export function highlightPages(article, pattern) {
  let remaining = MAX_BOXES;
  for (const sheet of article.querySelectorAll(".sheet[data-boxes]")) {
    const text = sheet.nextElementSibling.textContent;
    const matches = [...text.matchAll(pattern)].slice(0, remaining);
    if (!matches.length) continue;
    remaining -= matches.length;
    const image = sheet.querySelector("img");
    const viewBox = `0 0 ${image.getAttribute("width")} ${image.getAttribute("height")}`;
    const overlay = makeSvg("svg", { viewBox, "aria-hidden": true });
    overlay.append(...findBoxes(text, sheet.dataset.boxes.split(" "), matches));
    sheet.append(overlay);
  }
}

/** Yields a rectangle for each part of a word that a match covers. `boxes` has one entry per word. */
function* findBoxes(text, boxes, matches) {
  let start = 0;
  let next = 0;
  for (const [number, { length }] of text.split(/[ \n]/).entries()) {
    for (; matches[next]?.index < start + length; next++) {
      const { index, groups, 0: found } = matches[next];
      const [left, y, wordWidth, height] = boxes[number].split(",").map(Number);
      const [from, to] = [Math.max(index - start, 0), Math.min(index + found.length - start, length)];
      const [x, width] = [left + (wordWidth * from) / length, (wordWidth * (to - from)) / length];
      yield makeSvg("rect", { x, y, width, height, class: groups.scanTerm ? "scan-term" : "" });
      // A phrase goes on in the next word.
      if (index + found.length > start + length) break;
    }
    start += length + 1;
  }
}

/** Holds documents' first images, so that they are there at the key press, online or not. */
export class ImageCache {
  // By document, and then by address.
  #images = new Map();

  /** Starts to load a document's first images, and tries again those that failed. */
  load({ key, images = [] }) {
    const held = this.#images.get(key) ?? new Map();
    for (const src of images) {
      if (!held.has(src) || isBroken(held.get(src))) held.set(src, Object.assign(new Image(), { src }));
    }
    this.#images.set(key, held);
  }

  delete(key) {
    this.#images.delete(key);
  }
}

const isBroken = (image) => image.complete && !image.naturalWidth;

/** Decodes the images that show first, so that the frame after a key press has them. */
export function decodeImages(article) {
  for (const image of article.querySelectorAll("img:not([loading])")) image.decode().catch(() => {});
}

/** Asks again for the images that a lost connection left broken. */
export function retryImages(article) {
  for (const image of article.querySelectorAll("img")) {
    if (isBroken(image)) image.setAttribute("src", image.getAttribute("src"));
  }
}
