"""The one short transaction in which files begin or cease to count, and the work that follows."""

from django.db import transaction
from django.db.models import F

from judging.campaigns.changes import record_changes
from judging.campaigns.lookup import lock_campaign
from judging.imports.corpus import recover_text
from judging.imports.left_out import pool_left_out
from judging.imports.pipeline import Pending
from judging.imports.progress import update_import
from judging.imports.resampling import redraw_samples
from judging.imports.runs import number_runs
from judging.imports.topics import take_over_topics
from judging.models import Campaign, Import, Run, StoredPlan, TopicPool, Upload
from judging.selection.plans import is_plan_outdated, plan_topic, prepare_topics
from judging.topics.pools import inspect_documents

UploadRole = Upload.Role


@transaction.atomic
def commit_import(batch: Import, pending: Pending) -> None:
    """Make an import count, unless it was cancelled."""
    campaign = lock_campaign(batch.campaign)
    results = {name: getattr(batch, name) for name in ("changes", "notes", "omissions")}
    is_first = not pending.topics.stored
    update_import(
        batch, status=Import.Status.DONE, has_leftovers=False, needs_refresh=not is_first, **results
    )
    if is_first:
        campaign.kind, campaign.strategy = batch.campaign.kind, batch.campaign.strategy
        campaign.save(update_fields=["kind", "strategy"])
    batch.uploads.update(is_counted=True, preview={})
    Run.stored.bulk_create(pending.runs)
    returning = pending.topics.returning
    for upload in dict.fromkeys(upload for upload, _ in returning.values()):
        texts = {key: text for key, (each, text) in returning.items() if each == upload}
        take_over_topics(upload, texts)
    recount(campaign)
    batch.campaign.status = campaign.status


def recount(campaign: Campaign) -> None:
    """Follow a change in which files and runs count, in its transaction. The campaign is locked."""
    number_runs(campaign)
    is_draft = not (campaign.runs.exists() and campaign.topics.exists())
    if is_draft != (campaign.status == Campaign.Status.DRAFT):
        campaign.status = Campaign.Status.DRAFT if is_draft else Campaign.Status.OPEN
        campaign.save(update_fields=["status"])
    if not campaign.runs.exists():
        # Nobody has begun, and the next runs need samples of their own.
        StoredPlan.objects.filter(topic__campaign=campaign).delete()
        drawn = TopicPool.objects.filter(topic__campaign=campaign, sample__isnull=False)
        drawn.update(sample=None, sampled_rows=None)
    record_changes([campaign.pk])
    campaign.strategy_states.all().delete()
    # What a staged import would change may be different now.
    staged = campaign.imports.staged().filter(via=Import.Via.BROWSER)
    staged.update(status=Import.Status.CHECKING, version=F("version") + 1, tries=0, progress="")
    prepare_topics.request(campaign.pk)


def refresh_topics(batch: Import) -> None:
    """Bring pools and plans up to date after an import was made, withdrawn or restored."""
    campaign, roles = batch.campaign, set(batch.uploads.values_list("role", flat=True))
    if campaign.status == Campaign.Status.DRAFT or roles == {UploadRole.MACHINE_LABELS}:
        return
    # An Undo reopens a finished topic, whose plan must then name no document that lacks text.
    if lost_text := batch.uploads.filter(role=UploadRole.DOCUMENTS, is_counted=False).exists():
        recover_text(batch)
    if roles & {UploadRole.DOCUMENTS, UploadRole.RUNS}:
        pool_left_out(campaign)
    if batch.was_withdrawn or batch.replaces_runs:
        redraw_samples(batch)
    # A plan stays valid while its pool only gains documents, as it does with new late runs.
    only_gains = roles <= {UploadRole.DOCUMENTS, UploadRole.RUNS} and not batch.replaces_runs
    is_replanned = batch.was_withdrawn or not only_gains
    for topic in campaign.topics.filter(pool__duplicates__isnull=False):
        inspect_documents(topic)
        if lost_text or (is_replanned and topic.finished_at is None) or is_plan_outdated(topic):
            with transaction.atomic():
                plan_topic.request(topic.pk)
