"""Build baseline runs: one for ad hoc topics, or three for sessions (Essex's AutoAdapt, 2010)."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from qrelay.baselines.index import Index, build_index
from qrelay.baselines.rankers import Ranker, search
from qrelay.baselines.suggestions import AssociationRules
from qrelay.data.pools import DEEPEST_RANK
from qrelay.data.runs import Run
from qrelay.data.topics import Topic
from qrelay.errors import InputError
from qrelay.wording import name_some

# Each document's id and text.
Texts = Iterable[tuple[str, str]]


@dataclass(frozen=True)
class Baseline:
    """A retrieval system: a ranker and its settings."""

    name: str
    ranker: Ranker
    language: str | None = "english"
    depth: int = DEEPEST_RANK

    def run(self, texts: Texts, queries: Mapping[str, str]) -> Run:
        """Rank the corpus for each topic. `queries` maps topic ids to query text."""
        return self._rank(self.name, build_index(texts, queries.values(), self.language), queries)

    def session_runs(
        self,
        texts: Texts,
        topics: Sequence[Topic],
        *,
        unseen: bool = False,
        rules: AssociationRules | None = None,
    ) -> list[Run]:
        """Build RL1 for the first query, RL2 for the reformulation, and RL3 for the two combined.

        `rules` expand RL3 with the suggestions that both queries share. With `unseen`, RL3 is RL2
        without the documents of RL1.
        """
        if single := [topic.id for topic in topics if not topic.reformulation]:
            raise InputError(f"A session needs a reformulation; {name_some(single)} have none.")
        both = {topic.id: _combine(topic, rules) for topic in topics}
        index = build_index(texts, both.values(), self.language)
        first = self._rank(f"{self.name}.RL1", index, {t.id: t.query for t in topics})
        second = self._rank(f"{self.name}.RL2", index, {t.id: t.reformulation for t in topics})
        name = f"{self.name}.RL3"
        third = _remove_seen(name, second, first) if unseen else self._rank(name, index, both)
        return [first, second, third]

    def _rank(self, name: str, index: Index, queries: Mapping[str, str]) -> Run:
        found = {t: search(index, self.ranker, query, self.depth) for t, query in queries.items()}
        return Run.from_scores(name, found)


def _combine(topic: Topic, rules: AssociationRules | None) -> str:
    suggestions = rules.suggest_for_both(topic.query, topic.reformulation) if rules else []
    return " ".join([topic.query, topic.reformulation, *suggestions])


def _remove_seen(name: str, second: Run, first: Run) -> Run:
    scores = {}
    for topic in second.topics:
        seen = set(first.ranking(topic).documents)
        ranked = zip(*second.ranking(topic), strict=True)
        scores[topic] = {document: score for document, score in ranked if document not in seen}
    return Run.from_scores(name, scores)
