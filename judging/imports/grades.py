"""Grades that come from files: existing qrels, gold documents and machine labels."""

from collections.abc import Callable, Collection, Iterator, Mapping, Set
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar
from uuid import NAMESPACE_OID, uuid5

from judging.database.bulk import in_batches, short_write
from judging.imports.progress import with_progress
from judging.kinds import kind_of
from judging.kinds.base import Grades
from judging.models import Gold, Import, Judgment, Topic, Upload
from judging.topics.pools import add_to_pool, store_machine_labels
from qrelay.data.qrels import ByPair
from qrelay.data.topics import respell_topics, sort_topics
from qrelay.errors import InputError
from qrelay.formats import read_machine_labels, read_qrels
from qrelay.releases.location import refuse_release
from qrelay.wording import count_of, name_some

Value = TypeVar("Value")

# Other negative grades mark junk, which someone did judge.
NOT_JUDGED = -1


class KnownGrade(NamedTuple):
    """A document's grades, and the name of the file that gave them."""

    origin: str
    grades: Grades


@dataclass
class KnownGrades:
    graded: ByPair[KnownGrade]
    gold: ByPair[KnownGrade]
    machine_labels: ByPair[float]

    @property
    def gold_documents(self) -> set[str]:
        return {document for documents in self.gold.values() for document in documents}

    def require_gold_text(self, missing: Set[str]) -> None:
        if lacking := sorted(self.gold_documents & missing):
            raise InputError(
                f"There is no text for {count_of(len(lacking), 'gold document')} "
                f"({name_some(lacking)}). Supply them with the gold file."
            )


def read_known_grades(
    batch: Import, paths: Mapping[str, list[Path]], topics: Collection[str]
) -> KnownGrades:
    def read(path: Path) -> ByPair[KnownGrade]:
        return read_grades(batch, path)

    gold = read_all(batch, paths[Upload.Role.GOLD], read, topics)
    graded = read_all(batch, paths[Upload.Role.QRELS], read, topics)
    for topic, documents in gold.items():
        graded.setdefault(topic, {}).update(documents)
    labels = read_all(batch, paths[Upload.Role.MACHINE_LABELS], read_machine_labels, topics)
    return KnownGrades(graded, gold, labels)


def read_all(
    batch: Import, paths: list[Path], read: Callable[[Path], ByPair[Value]], topics: Collection[str]
) -> ByPair[Value]:
    """Merge what the files say of the campaign's topics. A later file overrides an earlier one."""
    merged: ByPair[Value] = {}
    for path in paths:
        given = respell_topics(read(path), topics)
        shared = {topic: values for topic, values in given.items() if topic in topics}
        if not shared:
            raise InputError(
                f"{path.name} has topics {name_some(sort_topics(given))}, but the campaign has "
                f"{name_some(sort_topics(topics))}. Use the same topic ids in both."
            )
        for topic, values in shared.items():
            merged.setdefault(topic, {}).update(values)
        count = count_of(sum(map(len, shared.values())), "grade")
        batch.note(path.name, f"{count} on {count_of(len(shared), 'topic')} of the campaign.")
        if others := sort_topics(given.keys() - shared.keys()):
            batch.note(path.name, f"Skipped topics that the campaign lacks: {name_some(others)}.")
    return merged


def read_grades(batch: Import, path: Path) -> ByPair[KnownGrade]:
    campaign, kind = batch.campaign, kind_of(batch.campaign)
    refuse_release(path, f"{kind.qrels_export.name if kind.qrels_export else 'qrels'}.txt")
    qrels = read_qrels(path).without_inferred()
    batch.note(path.name, *qrels.notes)
    if qrels.kind not in kind.qrels_kinds:
        raise InputError(
            f"{path.name} holds {qrels.kind}, but this campaign needs {kind.qrels_kinds[0]}."
        )
    qrels = kind.prepare_qrels(qrels)
    known: ByPair[KnownGrade] = {}
    for topic, grades in qrels.grades.items():
        for document, grade in grades.items():
            if grade == NOT_JUDGED:
                continue
            given = kind.read_grades(qrels, topic, document)
            if (highest := max(grade, given.grade)) >= len(campaign.grade_labels):
                raise InputError(
                    f"{path.name}: document {document} of topic {topic} has grade "
                    f"{highest}, but the campaign's grades are 0 to "
                    f"{len(campaign.grade_labels) - 1}. Use the same scale in both."
                )
            known.setdefault(topic, {})[document] = KnownGrade(path.name, given)
    return known


def store_known_grades(batch: Import, known: KnownGrades) -> set[int]:
    """Store grades, gold documents and machine labels. Return the ids of the graded topics."""
    keys = known.graded.keys() | known.machine_labels.keys()
    topics = [topic for topic in batch.campaign.topics.order_by("pk") if topic.key in keys]
    for topic in with_progress(batch, "Storing grades", topics, len(topics)):
        graded = known.graded.get(topic.key, {})
        # Relevant documents that no run pooled still count towards recall.
        add_to_pool(topic, list(graded))
        for some in in_batches(imported_judgments(batch, topic, graded), rows=200):
            with short_write():
                Judgment.objects.bulk_create(some, ignore_conflicts=True)
        for document, entry in known.gold.get(topic.key, {}).items():
            Gold.objects.update_or_create(
                topic=topic, document=document, defaults={"grade": entry.grades.grade}
            )
        if labels := known.machine_labels.get(topic.key):
            store_machine_labels(topic, labels)
    return {topic.pk for topic in topics if topic.key in known.graded}


def imported_judgments(
    batch: Import, topic: Topic, graded: Mapping[str, KnownGrade]
) -> Iterator[Judgment]:
    for document, entry in graded.items():
        yield Judgment(
            # The same on a second try, which therefore doubles nothing.
            submission_id=uuid5(NAMESPACE_OID, f"{batch.pk} {topic.pk} {document}"),
            topic=topic,
            document=document,
            role=Judgment.Role.IMPORTED,
            origin=entry.origin,
            **entry.grades._asdict(),
        )
