"""The topics and documents that people's work rests on, which no withdrawal takes away."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from judging.database.bulk import in_batches, short_write
from judging.models import Assignment, Campaign, Document, Gold, Judgment, Topic, Upload


def begun(topics: QuerySet[Topic]) -> QuerySet[Topic]:
    answers = Judgment.stored.filter(topic=OuterRef("pk"), assessor__isnull=False)
    return topics.filter(Exists(Assignment.objects.filter(topic=OuterRef("pk"))) | Exists(answers))


def begun_topics(uploads: Sequence[Upload]) -> QuerySet[Topic]:
    return begun(Topic.stored.filter(upload__in=uploads))


def keep_rows_in_use(
    campaign: Campaign, uploads: Sequence[Upload], *, only_open: bool = False
) -> None:
    """Detach from their files the topics and documents that people's work rests on."""
    begun_topics(uploads).update(upload=None)
    if not has_documents(uploads):
        return
    assignments = Assignment.objects.filter(topic__campaign=campaign)
    keys: set[str] = set()
    if only_open:
        assignments = assignments.filter(ended_at=None)
    else:
        answers = Judgment.stored.filter(topic__campaign=campaign, assessor__isnull=False)
        keys.update(answers.values_list("document", flat=True))
        keys.update(Gold.stored.filter(topic__campaign=campaign).values_list("document", flat=True))
    documents = Document.stored.filter(campaign=campaign, upload__in=uploads)
    for some in in_batches(keys.union(*assignments.values_list("offered", flat=True)), rows=200):
        with transaction.atomic() if only_open else short_write():
            documents.filter(key__in=some).update(upload=None)


def has_documents(uploads: Sequence[Upload]) -> bool:
    return any(upload.role == Upload.Role.DOCUMENTS for upload in uploads)
