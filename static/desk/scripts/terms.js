// The words to highlight: the query's, in their common forms, and the assessor's scan terms.

const STOP_WORDS = new Set(
  `a about an and are as at be by can did do does for from has have how i in is it its me my of on or
  that the this to was were what when where which who why will with you your`.split(/\s+/),
);
// Scripts that put no space between words, or that join particles to their front.
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Arabic}\p{sc=Hebrew}]/u;
const LETTER = "[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\p{M}\\p{N}]";
const SHORTEST_STEM = 4;
const NOTHING = "(?!)";

const escape = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
const longestFirst = (terms) => [...new Set(terms)].sort((a, b) => b.length - a.length);

function queryWords(query) {
  const segments = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(query)];
  // Not `isWordLike`, which Firefox denies to some Chinese and Japanese words.
  const words = segments.map((part) => part.segment.toLowerCase()).filter((word) => /[\p{L}\p{N}]/u.test(word));
  // A lone hiragana is a particle.
  const contentWords = words.filter((word) => !STOP_WORDS.has(word) && !/^\p{sc=Hiragana}$/u.test(word));
  return contentWords.length ? contentWords : words;
}

function formsOf(word) {
  if (UNSPACED.test(word)) return escape(word);
  const stem = word.replace(/(?:['’]s|ies|ing|e[ds]|[esy])$/, "");
  const forms =
    stem.length < SHORTEST_STEM ? `${escape(word)}s?(?!${LETTER})` : `${escape(stem)}${LETTER}*`;
  return `(?<!${LETTER})${forms}`;
}

function scanTerms(text) {
  const terms = text.match(/"[^"]+"|[^\s,，、"]+/g) ?? [];
  return terms.map((term) => term.replaceAll('"', "").trim()).filter(Boolean);
}

/** Builds the pattern to highlight. Its group `scanTerm` matches a scan term, anywhere in a word. */
export function termPattern(query, scanText) {
  const scanned = longestFirst(scanTerms(scanText)).map(escape).join("|") || NOTHING;
  const queried = longestFirst(queryWords(query)).map(formsOf).join("|") || NOTHING;
  return new RegExp(`(?<scanTerm>${scanned})|${queried}`, "giu");
}
