"""Grades that come from files: existing qrels, gold documents and machine labels."""

from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import TypeVar

from judging.database.bulk import in_batches, short_write
from judging.imports.progress import with_progress
from judging.imports.uploads import StagedFile, select_role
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

# The log has no grade for a session's document that was judged for the first query alone.
NO_GRADE = {"answer": Judgment.Answer.CANNOT_JUDGE, "reason": "Not judged for the reformulation"}
EFFECTS: dict[str, str] = {
    Upload.Role.QRELS: "as people's judgments, which count in scores and exports",
    Upload.Role.GOLD: "as people's judgments, against which assessors are checked",
    Upload.Role.MACHINE_LABELS: "as machine labels, which are never judgments",
}


@dataclass
class GivenGrades:
    """Each file's values for the campaign's topics. A later file overrides an earlier one."""

    # Gold comes last.
    graded: dict[Upload, ByPair[Grades]]
    machine_labels: dict[Upload, ByPair[float]]

    @property
    def gold_documents(self) -> set[str]:
        gold = (given for upload, given in self.graded.items() if upload.role == Upload.Role.GOLD)
        return {key for given in gold for documents in given.values() for key in documents}

    def documents_of(self, topic: str) -> list[str]:
        return [key for given in self.graded.values() for key in given.get(topic, ())]

    def require_gold_text(self, missing: Set[str]) -> None:
        if lacking := sorted(self.gold_documents & missing):
            raise InputError(
                f"There is no text for {count_of(len(lacking), 'gold document')} "
                f"({name_some(lacking)}). Supply them with the gold file."
            )

    def describe(self) -> Iterator[str]:
        for upload in (*self.graded, *self.machine_labels):
            yield f"Adds {upload.summary} from {upload}, {EFFECTS[upload.role]}."


def read_grade_files(
    batch: Import, files: Sequence[StagedFile], topics: Collection[str], faceted: Collection[str]
) -> GivenGrades:
    """Read the files for these topics, of which the `faceted` ones list subtopics."""
    graded = [*select_role(files, Upload.Role.QRELS), *select_role(files, Upload.Role.GOLD)]
    labels = batch.campaign.grade_labels
    return GivenGrades(
        {f.upload: keep_topics(batch, f, read_grades(batch, f, faceted), topics) for f in graded},
        {
            f.upload: keep_topics(batch, f, read_machine_labels(f.path, f.fields, labels), topics)
            for f in select_role(files, Upload.Role.MACHINE_LABELS)
        },
    )


def keep_topics(
    batch: Import, file: StagedFile, given: ByPair[Value], topics: Collection[str]
) -> ByPair[Value]:
    """Keep what a file says of the campaign's topics, and note how much that is."""
    given, upload = respell_topics(given, topics), file.upload
    shared = {topic: values for topic, values in given.items() if topic in topics}
    if not shared:
        raise InputError(
            f"{upload} has topics {name_some(sort_topics(given))}, but the campaign has "
            f"{name_some(sort_topics(topics))}. Use the same topic ids in both."
        )
    count = count_of(sum(map(len, shared.values())), "grade")
    upload.summary = f"{count} on {count_of(len(shared), 'topic')}"
    batch.note(upload.name, f"{upload.summary} of the campaign.")
    if others := sort_topics(given.keys() - shared.keys()):
        batch.note(upload.name, f"Skipped topics that the campaign lacks: {name_some(others)}.")
    return shared


def read_grades(batch: Import, file: StagedFile, faceted: Collection[str]) -> ByPair[Grades]:
    campaign, kind, path = batch.campaign, kind_of(batch.campaign), file.path
    refuse_release(path, f"{kind.qrels_export.name if kind.qrels_export else 'qrels'}.txt")
    qrels = read_qrels(
        path, fields=file.fields, grade_labels=campaign.grade_labels
    ).without_inferred()
    qrels = kind.prepare_qrels(qrels, faceted)
    batch.note(path.name, *qrels.notes)
    if qrels.kind not in kind.qrels_kinds:
        raise InputError(
            f"{path.name} holds {qrels.kind}, but this campaign needs {kind.qrels_kinds[0]}."
        )
    known: ByPair[Grades] = {}
    for topic, grades in qrels.grades.items():
        for document in grades:
            given = kind.read_grades(qrels, topic, document)
            if not (stated := {given.grade, given.first_query_grade} - {None}):
                continue
            if (highest := max(grade or 0 for grade in stated)) >= len(campaign.grade_labels):
                raise InputError(
                    f"{path.name}: document {document} of topic {topic} has grade "
                    f"{highest}, but the campaign's grades are 0 to "
                    f"{len(campaign.grade_labels) - 1}. Use the same scale in both."
                )
            known.setdefault(topic, {})[document] = given
    return known


def store_grades(batch: Import, given: GivenGrades) -> None:
    """Store grades, gold documents and machine labels."""
    keys = set().union(*given.graded.values(), *given.machine_labels.values())
    stored = Topic.stored.filter(campaign=batch.campaign).order_by("pk")
    topics = [topic for topic in stored if topic.key in keys] if keys else []
    for topic in with_progress(batch, "Storing grades", topics, len(topics)):
        # Relevant documents that no run pooled still count towards recall.
        add_to_pool(topic, given.documents_of(topic.key))
        for upload, graded in given.graded.items():
            for some in in_batches(graded.get(topic.key, {}).items(), rows=200):
                store_judgments(topic, upload, dict(some))
        for upload, labels in given.machine_labels.items():
            if topic.key in labels:
                store_machine_labels(topic, labels[topic.key], upload)


def store_judgments(topic: Topic, upload: Upload, graded: Mapping[str, Grades]) -> None:
    shared = {"topic": topic, "upload": upload}
    entry = {"role": Judgment.Role.IMPORTED, "origin": upload.name, **shared}
    with short_write():
        Judgment.stored.bulk_create(
            Judgment(document=key, **entry, **g._asdict(), **(NO_GRADE if g.grade is None else {}))
            for key, g in graded.items()
        )
        if upload.role == Upload.Role.GOLD:
            Gold.stored.bulk_create(
                Gold(document=key, grade=grades.grade, **shared)
                for key, grades in graded.items()
                if grades.grade is not None
            )
