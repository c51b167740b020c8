// A topic's documents in the browser, built and marked before their turn.
import { make } from "./dom.js";
import { markTerms } from "./marks.js";

const STRETCH = 4000;
const CONTAINERS = "div, section, article, center, blockquote";
const BLOCKS = `${CONTAINERS}, p, pre, ul, ol, dl, table, br`;
const GIST_LENGTH = 120;

/** Groups a long text into stretches, of which the browser lays out only those in view. */
function divide(parent) {
  if (parent.textContent.length < 3 * STRETCH) return;
  const stretches = [];
  let length = Infinity;
  let mayCut = true;
  for (const node of [...parent.childNodes]) {
    if (mayCut && length >= STRETCH) {
      stretches.push(make("div", { class: "stretch" }));
      length = 0;
    }
    if (node.matches?.(CONTAINERS)) divide(node);
    stretches.at(-1).append(node);
    length += node.textContent.length;
    mayCut = Boolean(node.matches?.(BLOCKS));
  }
  parent.append(...stretches);
}

function build({ title, html, is_page: isPage }, pattern) {
  const text = make("div", { class: `text ${isPage ? "web" : "plain"}`, dir: "auto" });
  // The server has cleaned it, and the content security policy stands behind that.
  text.innerHTML = html;
  for (const image of text.querySelectorAll("img")) {
    image.replaceWith(image.alt.trim() && make("span", { class: "picture" }, image.alt));
  }
  const heading = title ? [make("h2", { dir: "auto" }, title)] : [];
  const article = make("article", { class: "paper", tabindex: -1, "aria-label": "Document" }, ...heading, text);
  if (!/\S/.test(text.textContent)) text.classList.add("blank");
  divide(text);
  markTerms(article, pattern);
  return article;
}

export class Shelf {
  // A few words to know each document by.
  gists = new Map();
  #sources = new Map();
  #articles = new Map();
  #pattern;
  #timer;

  get keys() {
    return [...this.#sources.keys()];
  }

  has(key) {
    return this.#sources.has(key);
  }

  stock({ documents, gists }) {
    for (const source of documents) this.#sources.set(source.key, source);
    for (const [key, gist] of Object.entries(gists)) this.gists.set(key, gist);
  }

  markWith(pattern) {
    this.#pattern = pattern;
    this.#articles.clear();
  }

  article(key) {
    if (!this.#articles.has(key)) {
      const source = this.#sources.get(key);
      const article = build(source, this.#pattern);
      this.#articles.set(key, article);
      this.gists.set(key, source.title || article.textContent.trim().slice(0, GIST_LENGTH));
    }
    return this.#articles.get(key);
  }

  /** One to a task, so that a key never waits behind many. */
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
    }
  }
}
