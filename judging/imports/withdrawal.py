"""Withdraw imported files and runs, and restore them. Nothing is deleted."""

from collections.abc import Collection, Iterator, Sequence

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from judging.campaigns.imported import is_counted
from judging.campaigns.lookup import lock_campaign
from judging.imports.batches import notice_stopped_commands, run_imports
from judging.imports.counting import recount
from judging.imports.in_use import begun, begun_topics, has_documents, keep_rows_in_use
from judging.imports.runs import require_later_topics
from judging.imports.topics import take_over_topics
from judging.imports.uploads import name_files
from judging.models import (
    Campaign,
    Import,
    Run,
    StoredPlan,
    Upload,
)
from qrelay.errors import InputError
from qrelay.wording import count_of, name_some

UploadRole = Upload.Role

REASSURANCE = "People's judgments and releases stay as they are. You can restore it."


def describe_withdrawal(campaign: Campaign, uploads: Sequence[Upload]) -> list[str]:
    """Say what withdrawing these files would do, or raise `InputError` if it cannot be done."""
    if not uploads:
        raise InputError("Nothing was withdrawn: none of those files counts.")
    sentences = [
        f"{upload} ({upload.get_role_display().lower()}: {upload.summary or 'nothing'})"
        " stops counting."
        for upload in uploads
        if upload.role != UploadRole.RUNS
    ]
    runs = campaign.runs.filter(upload__in=uploads)
    others = Run.stored.filter(campaign=campaign, is_withdrawn=False).filter(is_counted())
    remaining = others.exclude(upload__in=uploads)
    sentences += describe_runs(campaign, list(runs), remaining)
    if opened := begun_topics(uploads).count():
        sentences.append(f"Assessors have opened {count_of(opened, 'topic')}. Those stay.")
    if has_documents(uploads):
        sentences.append(
            "The text of gold, and of documents that assessors were sent, stays. Any other that is "
            "still pooled takes its text from the rest of the corpus, or has none until you add it."
        )
    return [*sentences, REASSURANCE]


def describe_runs(campaign: Campaign, runs: list[Run], remaining: QuerySet[Run]) -> Iterator[str]:
    """Say what becomes of these runs. A campaign that people have begun must keep one."""
    kept = set(remaining.values_list("name", flat=True))
    if gone := [run.name for run in runs if run.name not in kept]:
        yield f"Scores and exports lose {count_of(len(gone), 'run')} ({name_some(gone)})."
    if returning := [run.name for run in runs if run.name in kept]:
        yield f"The earlier version of {name_some(returning)} counts again."
    if runs and not kept:
        if begun(campaign.topics.all()).exists():
            raise InputError(
                "Nothing was withdrawn: judging has begun, so the campaign must keep a run. "
                "Import the right runs first, or withdraw single files."
            )
        yield "The campaign is a draft again, until it has runs."


def withdraw_files(campaign: Campaign, uploads: QuerySet[Upload], author: str) -> list[Upload]:
    """Withdraw those of the files that count, and return them."""
    counted = uploads.filter(is_counted=True)
    describe_withdrawal(campaign, list(counted))
    require_idle(campaign)
    # Most of the work, before the lock that keeps assessors from taking a topic.
    keep_rows_in_use(campaign, list(counted))
    with transaction.atomic():
        campaign, files = lock_idle(campaign), list(counted.all())
        describe_withdrawal(campaign, files)
        keep_rows_in_use(campaign, files, only_open=True)
        counted.update(is_counted=False, withdrawn_at=timezone.now(), withdrawn_by=author)
        if has_documents(files):
            # They may name documents that the desk can no longer show.
            StoredPlan.objects.filter(topic__campaign=campaign, topic__finished_at=None).delete()
        finish(campaign, {file.batch_id for file in files}, author, f"Withdrew {name_files(files)}")
    return files


@transaction.atomic
def restore_files(campaign: Campaign, uploads: QuerySet[Upload], author: str) -> list[Upload]:
    """Restore those of the files that are withdrawn, and return them."""
    campaign = lock_idle(campaign)
    withdrawn = uploads.exclude(withdrawn_at=None)
    if not (files := list(withdrawn)):
        raise InputError("Nothing was restored: none of those files is withdrawn.")
    withdrawn.update(is_counted=True, withdrawn_at=None, withdrawn_by="")
    for file in files:
        if file.role == UploadRole.TOPICS:
            take_over_topics(file, file.replaced_topics)
    finish(campaign, {file.batch_id for file in files}, author, f"Restored {name_files(files)}")
    if has_documents(files):
        keep_one_text(campaign, files)
    restored_runs = campaign.runs.filter(upload__in=files)
    has_topics = any(file.role == UploadRole.TOPICS for file in files)
    require_later_topics(campaign, campaign.runs.all() if has_topics else restored_runs)
    return files


def describe_run_withdrawal(campaign: Campaign, name: str) -> list[str]:
    if not (runs := [run for run in campaign.runs.all() if run.name == name]):
        raise InputError(f"Nothing was withdrawn: no run named {name} counts in {campaign}.")
    sentences = describe_runs(campaign, runs, campaign.runs.exclude(name=name))
    return [*sentences, REASSURANCE]


@transaction.atomic
def withdraw_run(campaign: Campaign, name: str, author: str) -> None:
    """Withdraw a run, with any earlier versions that it replaced."""
    campaign = lock_idle(campaign)
    describe_run_withdrawal(campaign, name)
    mark_run(campaign, name, author, is_withdrawn=True)


@transaction.atomic
def restore_run(campaign: Campaign, name: str, author: str) -> None:
    campaign = lock_idle(campaign)
    if name not in restorable_runs(campaign).values_list("name", flat=True):
        raise InputError(f"Nothing was restored: no run named {name} is withdrawn by itself.")
    mark_run(campaign, name, author, is_withdrawn=False)
    require_later_topics(campaign, campaign.runs.filter(name=name))


def restorable_runs(campaign: Campaign) -> QuerySet[Run]:
    withdrawn = Run.stored.filter(is_counted(), campaign=campaign, is_withdrawn=True)
    return withdrawn.exclude(name__in=campaign.runs.values("name"))


def mark_run(campaign: Campaign, name: str, author: str, *, is_withdrawn: bool) -> None:
    versions = Run.stored.filter(campaign=campaign, name=name)
    versions.update(is_withdrawn=is_withdrawn)
    batches = set(versions.values_list("upload__batch", flat=True))
    finish(campaign, batches, author, f"{'Withdrew' if is_withdrawn else 'Restored'} run {name}")


def finish(campaign: Campaign, batch_ids: Collection[int], author: str, what: str) -> None:
    imports = campaign.imports.filter(pk__in=batch_ids)
    counts = Exists(Upload.objects.filter(batch=OuterRef("pk"), is_counted=True))
    changed = {"needs_refresh": True, "was_withdrawn": True, "version": F("version") + 1}
    imports.filter(counts).update(status=Import.Status.DONE, **changed)
    imports.filter(~counts).update(status=Import.Status.WITHDRAWN, **changed)
    recount(campaign)
    campaign.audit_entries.create(who=author, what=what)
    run_imports.request(campaign.pk)


def lock_idle(campaign: Campaign) -> Campaign:
    campaign = lock_campaign(campaign)
    require_idle(campaign)
    return campaign


def require_idle(campaign: Campaign) -> None:
    """Refuse while an import runs, since it relies on what counted when it began."""
    notice_stopped_commands(campaign)
    if running := campaign.imports.filter(status=Import.Status.WAITING).first():
        raise InputError(f"Nothing was changed: {running} is under way. Wait for it, or cancel it.")


def keep_one_text(campaign: Campaign, restored: Sequence[Upload]) -> None:
    """Delete the copies that restored documents got meanwhile, or refuse if their text differs."""
    own = campaign.documents.filter(upload__in=restored)
    namesakes = campaign.documents.filter(key=OuterRef("key")).exclude(pk=OuterRef("pk"))
    # A copy that a worker made lacks what only a command downloads, and so has another digest.
    is_partial_copy = Q(lacks_media=True, title=OuterRef("title"), text=OuterRef("text"))
    different = namesakes.exclude(Q(digest=OuterRef("digest")) | is_partial_copy)
    if count := own.filter(Exists(different)).count():
        raise InputError(
            f"Nothing was restored: another import has given other text for "
            f"{count_of(count, 'document')}. Withdraw that first, or restore single files."
        )
    # A copy that belongs to no file is there for good.
    own.filter(Exists(namesakes.filter(upload=None))).delete()
    campaign.documents.filter(key__in=own.values("key")).exclude(upload__in=restored).delete()
