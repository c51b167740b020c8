"""Suggest related queries by association rules over a log's sessions (Fonseca et al., 2003)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, count
from operator import attrgetter

import numpy as np
from scipy import sparse

from qrelay.baselines.signatures import SignatureFile
from qrelay.baselines.terms import ENGLISH_STOP_WORDS, split_words
from qrelay.formats.tables.query_logs import LogLine

SESSION_SECONDS = 600
# More than this in ten minutes is a program, or many people behind one address.
MAX_QUERIES_PER_SESSION = 10
MIN_SUPPORT = 3

Phrase = tuple[str, ...]


class AssociationRules:
    """The co-occurrence of phrases in the sessions of a query log or an anchor log."""

    def __init__(self, log: Iterable[LogLine]) -> None:
        numbers: defaultdict[Phrase, int] = defaultdict(count().__next__)
        number_of = cache(lambda text: numbers[_parse_phrase(text)])
        sessions = [{number_of(text) for text in session} for session in split_sessions(log)]
        phrase_numbers = np.fromiter(chain.from_iterable(sessions), np.int32)
        self._phrases = list(numbers)
        self._signatures = SignatureFile(self._phrases)
        self._by_session = sparse.csr_array(
            (np.ones_like(phrase_numbers), phrase_numbers, np.cumsum([0, *map(len, sessions)])),
            shape=(len(sessions), len(numbers)),
        )
        self._by_phrase = self._by_session.T.tocsr()

    def suggest(self, query: str) -> dict[str, float]:
        """Return the phrases that co-occur with the query, each with the confidence of its rule.

        The query's sessions are those in which one line contains all of its words. The confidence
        is the fraction of those sessions that contain the phrase.
        """
        words = _parse_phrase(query)
        if not words:
            return {}
        sessions = np.unique(self._by_phrase[self._signatures.find(words)].indices)
        numbers, supports = np.unique(self._by_session[sessions].indices, return_counts=True)
        frequent = supports >= MIN_SUPPORT
        return {
            " ".join(self._phrases[number]): support / len(sessions)
            for number, support in zip(numbers[frequent], supports[frequent].tolist(), strict=True)
            if set(self._phrases[number]) not in (set(words), set())
        }

    def suggest_for_both(self, first: str, second: str, limit: int = 10) -> list[str]:
        """Return the suggestions that two queries share, ranked by the product of confidences."""
        one, other = self.suggest(first), self.suggest(second)
        shared = sorted(one.keys() & other.keys())
        return sorted(shared, key=lambda phrase: -one[phrase] * other[phrase])[:limit]


def split_sessions(log: Iterable[LogLine]) -> Iterator[set[str]]:
    """Yield sessions: a user's queries within ten minutes or, with no times, a page's anchors."""
    untimed: defaultdict[str, set[str]] = defaultdict(set)
    timed: defaultdict[str, list[LogLine]] = defaultdict(list)
    for line in log:
        if line.seconds is None:
            untimed[line.origin].add(line.text)
        else:
            timed[line.origin].append(line)
    yield from untimed.values()
    for lines in timed.values():
        yield from (
            texts for texts in _split_by_time(lines) if len(texts) <= MAX_QUERIES_PER_SESSION
        )


def _split_by_time(lines: list[LogLine]) -> list[set[str]]:
    sessions: list[set[str]] = []
    ends = -np.inf
    for _, text, seconds in sorted(lines, key=attrgetter("seconds")):
        assert seconds is not None
        if seconds > ends:
            sessions.append(set())
            ends = seconds + SESSION_SECONDS
        sessions[-1].add(text)
    return sessions


def _parse_phrase(text: str) -> Phrase:
    return tuple(word for word in split_words(text) if word not in ENGLISH_STOP_WORDS)
