"""Read an import's files, say what they change, and store their rows, which do not count yet.

A preview takes the same steps, and stores nothing.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from judging.database.bulk import in_batches
from judging.imports.corpus import find_text
from judging.imports.grades import GivenGrades, read_grade_files, store_grades
from judging.imports.left_out import choose_left_out, shrink_pools
from judging.imports.progress import ImportChangedError, with_progress
from judging.imports.runs import GivenRuns, add_late_runs, gather_runs
from judging.imports.topics import (
    GivenTopics,
    list_faceted,
    order_topics,
    read_topic_files,
    store_topics,
)
from judging.imports.uploads import StagedFile, select_role
from judging.models import Import, Run, Topic, TopicPool, Upload
from qrelay.data.qrels import ByPair
from qrelay.data.rankings import TopicRankings
from qrelay.data.topics import sort_topics
from qrelay.errors import InputError
from qrelay.wording import count_of, name_some

UploadRole = Upload.Role


class Pending(NamedTuple):
    """What is left for the transaction that makes an import count."""

    runs: list[Run]
    topics: GivenTopics


def process_files(batch: Import, files: Sequence[StagedFile]) -> Pending:
    batch.changes, batch.notes, batch.omissions = [], {}, []
    require_files(batch, files)
    topic_files = select_role(files, UploadRole.TOPICS)
    topics = read_topic_files(batch, topic_files)
    runs = gather_runs(batch, select_role(files, UploadRole.RUNS), topics.stored, topics.new)
    with runs.gathered:
        new_keys = runs.gathered.topics[len(topics.stored) :]
        topics.new = dict(zip(new_keys, topics.new.values(), strict=True))
        grades = read_grade_files(batch, files, set(topics.keys), list_faceted(batch, topics))
        pooled, answered = pool_topics(batch, topics, runs)
        warn_of_unmatched(batch, grades, pooled)
        pooled |= grades.gold_documents
        missing = find_text(batch, select_role(files, UploadRole.DOCUMENTS), pooled)
        grades.require_gold_text(missing)
        emptied = handle_missing(batch, topics, runs, grades, missing)
        drop_empty_topics(
            batch, topics, topics.new.keys() - (answered - emptied), bool(topic_files)
        )
        if not batch.is_preview:
            store_late_runs(batch, topics, runs)
            store_grades(batch, grades)
            if topics.new:
                order_topics(batch.campaign, [file.upload for file in topic_files])
    batch.changes[:0] = [*topics.describe(topic_files), *runs.describe(), *grades.describe()]
    return Pending(runs.build_rows(), topics)


def require_files(batch: Import, files: Sequence[StagedFile]) -> None:
    """Refuse an import that would leave its campaign without topics, runs or documents."""
    campaign = batch.campaign
    if not files:
        raise InputError("There is no file to import. Give one.")
    for upload, path in files:
        if not path.exists():
            raise InputError(f"{upload}: this file cannot be found. Give it again.")
    if campaign.status == campaign.Status.DRAFT:
        for role in (UploadRole.TOPICS, UploadRole.RUNS, UploadRole.DOCUMENTS):
            if not (select_role(files, role) or getattr(campaign, role).exists()):
                raise InputError(f"There is no file of {role}. Give one.")


def pool_topics(batch: Import, topics: GivenTopics, runs: GivenRuns) -> tuple[set[str], set[str]]:
    """Store the new topics. Return the documents that the runs pool, and the topics with any."""
    pooled: set[str] = set()
    answered: set[str] = set()

    def new_pools() -> Iterator[tuple[str, TopicRankings, list[str]]]:
        for key, given in with_progress(batch, "Pooling topics", runs.gathered, len(runs.gathered)):
            rankings = runs.for_new_topic(given) if key in topics.new else runs.select_added(given)
            pooled.update(candidates := rankings.candidates(batch.campaign.pool_depth))
            if candidates and key in topics.new:
                answered.add(key)
                if not batch.is_preview:
                    yield key, rankings, candidates

    if runs.uploads:
        store_topics(batch.campaign, topics, new_pools())
    return pooled, answered


def warn_of_unmatched(batch: Import, grades: GivenGrades, pooled: set[str]) -> None:
    """Warn of a file of grades that names no pooled document, as one for another corpus would."""
    files: dict[Upload, ByPair[Any]] = {**grades.graded, **grades.machine_labels}
    for upload, given in files.items():
        keys = [key for documents in given.values() for key in documents]
        stored = (
            batch.campaign.documents.filter(key__in=some).exists() for some in in_batches(keys)
        )
        if keys and upload.role != UploadRole.GOLD and pooled.isdisjoint(keys) and not any(stored):
            batch.changes.append(
                f"None of the documents in {upload} ({name_some(keys)}) is in any run's pool. "
                "Check that it has the same document ids as the runs."
            )


def handle_missing(
    batch: Import, topics: GivenTopics, runs: GivenRuns, grades: GivenGrades, missing: set[str]
) -> set[str]:
    """Deal with pooled documents that have no text. Return the new topics that have no other."""
    if not missing:
        return set()
    lost, emptied = choose_left_out(batch, list_new_pools(batch, topics, runs), missing, grades)
    if not batch.is_preview:
        shrink_pools(batch.campaign, lost, emptied)
    left_out = set().union(*lost.values())
    if emptied:
        batch.changes.append(
            f"Leaves out {count_of(len(emptied), 'topic')} ({name_some(sort_topics(emptied))}) "
            "with no text at all. When the text arrives, give the topics and runs again with it."
        )
    if left_out:
        batch.changes.append(f"Leaves out {count_of(len(left_out), 'document')} for lack of text.")
    if topics.stored and (textless := sorted(missing - left_out)):
        count = count_of(len(textless), "document")
        batch.changes.append(
            f"No text for {count} ({name_some(textless)}). They cannot be judged until you add it."
        )
    return emptied


def list_new_pools(
    batch: Import, topics: GivenTopics, runs: GivenRuns
) -> Iterator[tuple[str, list[str]]]:
    """List the new topics' pooled documents. Stored pools are quicker to read than the runs."""
    if not (topics.new and runs.uploads):
        return
    if batch.is_preview:
        depth = batch.campaign.pool_depth
        yield from ((k, given.candidates(depth)) for k, given in runs.gathered if k in topics.new)
    else:
        pools = TopicPool.objects.filter(topic__upload__batch=batch)
        # Not one open cursor, which on SQLite could not be followed by a write of the progress.
        for some in in_batches(list(pools.values_list("pk", flat=True)), rows=50):
            yield from pools.filter(pk__in=some).values_list("topic__key", "documents")


def drop_empty_topics(batch: Import, topics: GivenTopics, empty: set[str], is_given: bool) -> None:
    """Leave out the new topics that have no document to judge, and refuse a file with no other."""
    for key in empty:
        del topics.new[key]
    if is_given and not (topics.new or topics.returning):
        if not topics.stored:
            raise InputError(
                "No pooled document has any text. Check that the runs and the documents "
                "use the same ids."
            )
        raise InputError(
            f"No run has a document to judge for the new topics ({name_some(sort_topics(empty))}). "
            "Give the campaign's runs with them."
            if empty
            else "The campaign has all these topics. To change their text, withdraw its file of "
            "topics first."
        )
    if empty:
        count = f"{count_of(len(empty), 'topic')} ({name_some(sort_topics(empty))})"
        batch.note_omission("Topics", f"Left out because they have no document to judge: {count}.")
        batch.changes.append(f"Leaves out {count}, with no document to judge.")


def store_late_runs(batch: Import, topics: GivenTopics, runs: GivenRuns) -> None:
    """Add the runs to every stored topic. A withdrawn one needs them too, should it return."""
    if not (runs.added and topics.stored):
        return
    for key, given in with_progress(batch, "Storing late runs", runs.gathered, len(runs.gathered)):
        if key in topics.stored:
            # Another import would use the same rows, so one that was given up must not go on.
            if not batch.unchanged().exists():
                raise ImportChangedError
            topic = Topic(pk=topics.stored[key], campaign=batch.campaign)
            add_late_runs(
                topic, runs.select_added(given), len(runs.stored), batch.campaign.pool_depth
            )
