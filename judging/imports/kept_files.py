"""Keep the files of a New campaign form that was refused, so that they are chosen only once."""

from datetime import timedelta
from uuid import uuid4

from django.core import signing
from django.utils import timezone

from judging.campaigns.limits import GRACE_PERIOD
from judging.imports.staging import create_import
from judging.imports.uploads import Files, include_files, store_files
from judging.models import Campaign, Import

KEPT_FOR = timedelta(days=1)


def create_holder() -> Import:
    """Create an import for the files, in a deleted campaign that is purged if they go unused."""
    deleted_at = timezone.now() - GRACE_PERIOD + KEPT_FOR
    holder = Campaign.objects.create(name=uuid4().hex, targets=[], deleted_at=deleted_at)
    return create_import(holder, "", Import.Via.BROWSER)


def keep_files(batch: Import, files: Files) -> None:
    """Store the files, in place of those that were kept for their roles."""
    uploads = store_files(batch, files)
    batch.uploads.filter(role__in={upload.role for upload in uploads}).update(is_removed=True)
    include_files(uploads)


def adopt_files(batch: Import, campaign: Campaign, author: str) -> None:
    """Make the kept files the first import of the campaign that the form has now created."""
    holder, batch.campaign, batch.author = batch.campaign, campaign, author
    batch.save(update_fields=["campaign", "author"])
    holder.delete()


def sign_holder(batch: Import, user_id: int) -> str:
    return signing.dumps(batch.pk, salt=f"kept files of {user_id}")


def find_holder(token: str, user_id: int) -> Import | None:
    """Find the import that a form's token names, unless it has expired or been used."""
    try:
        pk = signing.loads(token, salt=f"kept files of {user_id}", max_age=KEPT_FOR)
    except signing.BadSignature:
        return None
    return Import.objects.filter(pk=pk, campaign__members=None).first()
