"""Delete what no longer serves: the rows of unfinished imports, and files that have been read."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from judging.database.bulk import delete_in_batches, short_write
from judging.documents.cleanup import delete_unused
from judging.imports.corpus import is_worth_keeping
from judging.models import (
    Campaign,
    Document,
    Gold,
    Import,
    Judgment,
    Topic,
    TopicPool,
    Upload,
    UploadChunk,
)

# A file that is still arriving is marked as removed, so only older ones are deleted.
LONGEST_UPLOAD = timedelta(hours=1)


def delete_leftovers(batch: Import) -> None:
    """Delete the rows of a try that did not finish. None of them ever counted."""
    campaign, uploads = batch.campaign, Upload.stored.filter(batch=batch)
    delete_in_batches(Judgment.stored.filter(topic__campaign=campaign, upload__in=uploads))
    delete_in_batches(Gold.stored.filter(topic__campaign=campaign, upload__in=uploads))
    delete_in_batches(Topic.stored.filter(upload__in=uploads), per_batch=25)
    delete_in_batches(Document.stored.filter(campaign=campaign, upload__in=uploads))
    delete_unused(campaign)
    for upload in uploads.filter(role=Upload.Role.MACHINE_LABELS):
        delete_labels(campaign, str(upload.pk))
    Import.objects.filter(pk=batch.pk).update(has_leftovers=False)


def delete_labels(campaign: Campaign, key: str) -> None:
    pools = TopicPool.objects.filter(topic__campaign=campaign).exclude(imported_labels={})
    for pk in list(pools.values_list("pk", flat=True)):
        with short_write():
            pool = TopicPool.objects.filter(pk=pk)
            labels = pool.select_for_update().values_list("imported_labels", flat=True).get()
            if labels.pop(key, None):
                pool.update(imported_labels=labels)


def delete_spent_files(campaign: Campaign) -> None:
    """Delete the content of the files that nothing will read again. A small corpus stays."""
    uploads = Upload.stored.filter(batch__campaign=campaign)
    removed, is_old = (
        uploads.filter(is_removed=True),
        Q(created_at__lt=timezone.now() - LONGEST_UPLOAD),
    )
    has_ended = Q(batch__status__in=(Import.Status.DONE, Import.Status.CANCELLED))
    delete_content(removed.filter(is_old | has_ended))
    removed.filter(is_old, batch__has_leftovers=False).delete()
    in_use = Q(pk__in=campaign.imports.staged()) | Q(status=Import.Status.WAITING)
    with_content = uploads.filter(is_removed=False, chunks__isnull=False).values("batch")
    for batch in campaign.imports.exclude(in_use).filter(pk__in=with_content):
        spent = batch.uploads.all()
        if campaign.imports.finished().contains(batch) and is_worth_keeping(batch):
            spent = spent.exclude(role=Upload.Role.DOCUMENTS)
        delete_content(spent)


def delete_content(uploads: QuerySet[Upload]) -> None:
    delete_in_batches(UploadChunk.objects.filter(upload__in=uploads), per_batch=1)


def erase_campaign(campaign: Campaign) -> None:
    """Delete a campaign for good, its large tables in short transactions."""
    delete_content(Upload.stored.filter(batch__campaign=campaign))
    delete_in_batches(Document.stored.filter(campaign=campaign))
    delete_unused(campaign)
    delete_in_batches(Judgment.stored.filter(topic__campaign=campaign))
    delete_in_batches(Topic.stored.filter(campaign=campaign), per_batch=20)
    campaign.delete()
