"""Related queries, by association rules over a log's sessions (Fonseca et al., 2003)."""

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
MOST_QUERIES_A_SESSION = 10
LEAST_SUPPORT = 3

Phrase = tuple[str, ...]


class AssociationRules:
    def __init__(self, log: Iterable[LogLine]) -> None:
        numbers: defaultdict[Phrase, int] = defaultdict(count().__next__)
        number_of = cache(lambda text: numbers[_phrase(text)])
        sessions = [{number_of(text) for text in session} for session in split_sessions(log)]
        held = np.fromiter(chain.from_iterable(sessions), np.int32)
        self._phrases = list(numbers)
        self._signatures = SignatureFile(self._phrases)
        self._by_session = sparse.csr_array(
            (np.ones_like(held), held, np.cumsum([0, *map(len, sessions)])),
            shape=(len(sessions), len(numbers)),
        )
        self._by_phrase = self._by_session.T.tocsr()

    def suggest(self, query: str) -> dict[str, float]:
        """Other phrases from the sessions in which one line holds all of the query's words.

        Each comes with its confidence: the share of those sessions that hold it.
        """
        words = _phrase(query)
        if not words:
            return {}
        sessions = np.unique(self._by_phrase[self._signatures.find(words)].indices)
        numbers, supports = np.unique(self._by_session[sessions].indices, return_counts=True)
        frequent = supports >= LEAST_SUPPORT
        return {
            " ".join(self._phrases[number]): support / len(sessions)
            for number, support in zip(numbers[frequent], supports[frequent].tolist(), strict=True)
            if set(self._phrases[number]) not in (set(words), set())
        }

    def suggest_for_both(self, first: str, second: str, most: int = 10) -> list[str]:
        """The suggestions that two queries share, by the product of their confidences."""
        one, other = self.suggest(first), self.suggest(second)
        shared = sorted(one.keys() & other.keys())
        return sorted(shared, key=lambda phrase: -one[phrase] * other[phrase])[:most]


def split_sessions(log: Iterable[LogLine]) -> Iterator[set[str]]:
    """A user's queries within ten minutes; in a log with no times, all of a page's anchors."""
    untimed: defaultdict[str, set[str]] = defaultdict(set)
    timed: defaultdict[str, list[LogLine]] = defaultdict(list)
    for line in log:
        if line.seconds is None:
            untimed[line.source].add(line.text)
        else:
            timed[line.source].append(line)
    yield from untimed.values()
    for lines in timed.values():
        yield from (texts for texts in _sittings(lines) if len(texts) <= MOST_QUERIES_A_SESSION)


def _sittings(lines: list[LogLine]) -> list[set[str]]:
    sittings: list[set[str]] = []
    ends = -np.inf
    for _, text, seconds in sorted(lines, key=attrgetter("seconds")):
        assert seconds is not None
        if seconds > ends:
            sittings.append(set())
            ends = seconds + SESSION_SECONDS
        sittings[-1].add(text)
    return sittings


def _phrase(text: str) -> Phrase:
    return tuple(word for word in split_words(text) if word not in ENGLISH_STOP_WORDS)
