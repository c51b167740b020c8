"""Text analysis: tokenisation, stop words and stemming."""

import unicodedata

import Stemmer

LANGUAGES = sorted(set(Stemmer.algorithms()) - {"porter", "dutch_porter"})
ENGLISH_STOP_WORDS = frozenset(
    """
    a about an and any are as at be been but by can do does for from has have how i if in into is
    it its no not of on or s so such that the their then there these they this to was were what
    when where which who why will with
    """.split()  # noqa: SIM905
)


class _Spacing(dict[int, str]):
    """A str.translate table that puts spaces between tokens, faster than a regular expression."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if unicodedata.category(character)[0] not in "LMN":
            character = " "
        elif unicodedata.name(character, "").startswith(("CJK", "HIRAGANA", "KATAKANA")):
            # These scripts put no space between words, so each character is a term.
            character = f" {character} "
        self[code] = character
        return character


_SPACING = _Spacing()


def split_words(text: str) -> list[str]:
    """Split text into normalised, case-folded tokens."""
    return unicodedata.normalize("NFKC", text).casefold().translate(_SPACING).split()


class Analyser(dict[str, str]):
    """Maps a word to its Snowball stem, or a stop word to "". No language means no stemming."""

    def __init__(self, language: str | None = "english") -> None:
        super().__init__(dict.fromkeys(ENGLISH_STOP_WORDS if language == "english" else (), ""))
        self._stem = Stemmer.Stemmer(language, 0).stemWord if language else str

    def __missing__(self, word: str) -> str:
        term = self[word] = self._stem(word)
        return term

    def terms(self, text: str) -> list[str]:
        return list(filter(None, map(self.__getitem__, split_words(text))))
