// A topic's documents in the browser. Their elements are built and highlighted before they are shown.
import { make } from "./dom.js";
import { highlightTerms } from "./highlights.js";
import { decodeImages, highlightPages, ImageCache, retryImages } from "./media.js";

const CHUNK_LENGTH = 4000;
const CONTAINERS = "div, section, article, center, blockquote";
const BLOCKS = `${CONTAINERS}, p, pre, ul, ol, dl, table, br`;
const SNIPPET_LENGTH = 120;

/** Groups a long text into chunks, of which the browser lays out only those in view. */
function splitIntoChunks(parent) {
  if (parent.textContent.length < 3 * CHUNK_LENGTH) return;
  const chunks = [];
  let length = Infinity;
  let mayCut = true;
  for (const node of [...parent.childNodes]) {
    if (mayCut && length >= CHUNK_LENGTH) {
      chunks.push(make("div", { class: "chunk" }));
      length = 0;
    }
    if (node.matches?.(CONTAINERS)) splitIntoChunks(node);
    chunks.at(-1).append(node);
    length += node.textContent.length;
    mayCut = Boolean(node.matches?.(BLOCKS));
  }
  parent.append(...chunks);
}

function buildArticle({ html }, pattern) {
  const article = make("article", { class: "document", tabindex: -1, "aria-label": "Document" });
  // The server has sanitised it, and the content security policy is a second defence.
  article.innerHTML = html;
  for (const text of article.querySelectorAll(".text")) {
    for (const image of text.querySelectorAll("img")) {
      image.replaceWith(image.alt.trim() && make("span", { class: "image-alt" }, image.alt));
    }
    if (!/\S/.test(text.textContent)) text.classList.add("blank");
    splitIntoChunks(text);
  }
  highlightPages(article, pattern);
  highlightTerms(article, pattern);
  decodeImages(article);
  return article;
}

export class DocumentCache {
  // For the history list: each document's title or first words.
  snippets = new Map();
  #sources = new Map();
  #articles = new Map();
  #images = new ImageCache();
  #pattern;
  #timer;

  get keys() {
    return [...this.#sources.keys()];
  }

  has(key) {
    return this.#sources.has(key);
  }

  add({ documents, snippets }) {
    for (const source of documents) this.#sources.set(source.key, source);
    // A reply also means that the connection is back.
    for (const source of this.#sources.values()) this.#images.load(source);
    for (const article of this.#articles.values()) retryImages(article);
    for (const [key, snippet] of Object.entries(snippets)) this.snippets.set(key, snippet);
  }

  setPattern(pattern) {
    this.#pattern = pattern;
    this.#articles.clear();
  }

  /** Returns the document's element, which is built on first use. */
  article(key) {
    if (!this.#articles.has(key)) {
      const article = buildArticle(this.#sources.get(key), this.#pattern);
      this.#articles.set(key, article);
      this.snippets.set(key, article.firstElementChild.textContent.trim().slice(0, SNIPPET_LENGTH));
    }
    return this.#articles.get(key);
  }

  /** Builds elements in the background, one per timer task, so that a key press waits for one at most. */
  buildAhead(keys) {
    clearTimeout(this.#timer);
    const next = keys.find((key) => this.has(key) && !this.#articles.has(key));
    if (next === undefined) return;
    this.#timer = setTimeout(() => {
      this.article(next);
      this.buildAhead(keys);
    }, 10);
  }

  keepOnly(keys) {
    clearTimeout(this.#timer);
    for (const key of this.keys.filter((key) => !keys.includes(key))) {
      this.#sources.delete(key);
      this.#articles.delete(key);
      this.#images.delete(key);
    }
  }
}
