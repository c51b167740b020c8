"""An import counts whole or not at all, wherever it is stopped."""

from datetime import timedelta
from itertools import count

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from judging.campaigns.creation import create_campaign
from judging.imports import batches, pipeline
from judging.imports.immediate import erase_stopped_draft, import_now
from judging.imports.staging import cancel_import, start_import
from judging.jobs.background import run_due_jobs
from judging.models import Campaign, Document, Import, Job, Judgment, UploadChunk
from tests.support.track import as_uploads
from tests.support.urls import undone


def after_grades(monkeypatch, action):
    """Do something once an import has stored all its rows, just before it would count."""
    store = pipeline.store_grades
    monkeypatch.setattr(pipeline, "store_grades", lambda *given: (store(*given), action()))


def throw(error):
    def raise_it():
        raise error

    return raise_it


def test_nothing_counts_wherever_ctrl_c_comes_and_no_worker_finishes_it(
    campaign, add_member, judge, observe, everything
):
    judge(add_member(campaign), 3)
    before, stops = observe(campaign), 0

    for last in count(3, 9):
        writes = count()

        def interrupt(execute, sql, *rest, writes=writes, last=last):
            if sql.startswith(("INSERT", "UPDATE")) and next(writes) == last:
                raise KeyboardInterrupt
            return execute(sql, *rest)

        with undone():
            with pytest.raises(KeyboardInterrupt), connection.execute_wrapper(interrupt):
                import_now(campaign, everything)
            if campaign.imports.filter(status="done").count() == 2:
                break
            assert observe(campaign, after_work=False) == before, last
            run_due_jobs(queue="imports")
            assert campaign.runs.count() == 4
            assert not Judgment.stored.filter(role="imported").exists()
            stops += 1

    assert stops > 6


def test_import_after_a_killed_command_gives_what_it_would_have_given(
    campaign, observe, everything, write, monkeypatch
):
    other = {"runs": write("other.txt", "1 Q0 D1-1 1 2 other\n2 Q0 D2-1 1 2 other\n")}
    with undone():
        import_now(campaign, other)
        expected = observe(campaign)
    with monkeypatch.context() as patch:
        after_grades(patch, throw(KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            import_now(campaign, everything)
    # A killed process marks nothing, and its lease runs out.
    killed = campaign.imports.latest("pk")
    Import.objects.filter(pk=killed.pk).update(status="waiting", error="")
    Job.objects.update(holder="0" * 32, held_until=timezone.now() - timedelta(seconds=1))

    import_now(campaign, other)

    killed.refresh_from_db()
    assert (killed.status, killed.error) == ("failed", batches.COMMAND_STOPPED)
    assert observe(campaign) == expected
    assert not Document.stored.filter(key="new-1").exists()


def test_name_of_a_killed_create_can_be_used_again(db, track, monkeypatch):
    after_grades(monkeypatch, throw(KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        import_now(create_campaign("trial"), track.files)
    start_import(create_campaign("other"), as_uploads(track.files))

    erase_stopped_draft("trial")
    erase_stopped_draft("other")

    assert [campaign.name for campaign in Campaign.objects.all()] == ["other"]


def test_any_exception_fails_an_upload_with_its_reason_and_the_next_goes_in(
    campaign, observe, everything, write, monkeypatch
):
    before = observe(campaign)
    batch = start_import(campaign, as_uploads(everything))

    with monkeypatch.context() as patch:
        after_grades(patch, throw(MemoryError("out of room")))
        assert observe(campaign) == before

    batch.refresh_from_db()
    assert batch.status == "failed"
    assert "MemoryError: out of room" in batch.error
    assert not UploadChunk.objects.exists()
    assert import_now(campaign, {"qrels": write("q.txt", "1 0 D1-1 1\n")}).status == "done"


def test_upload_is_tried_again_after_the_database_was_away_and_doubles_nothing(
    campaign, everything, monkeypatch
):
    batch = start_import(campaign, as_uploads(everything))
    with monkeypatch.context() as patch:
        after_grades(patch, throw(OperationalError("gone")))
        run_due_jobs(queue="imports")
    Job.objects.update(held_until=timezone.now())

    run_due_jobs(queue="imports")

    batch.refresh_from_db()
    assert (batch.status, Judgment.stored.count()) == ("done", 13)


@pytest.mark.parametrize("is_running", [False, True])
def test_cancelled_import_does_not_count(campaign, observe, everything, monkeypatch, is_running):
    before = observe(campaign)
    batch = start_import(campaign, as_uploads(everything))

    if is_running:
        after_grades(monkeypatch, lambda: cancel_import(batch))
    else:
        cancel_import(batch)

    assert observe(campaign) == before
    assert campaign.imports.get(pk=batch.pk).status == "cancelled"
    assert not Judgment.stored.exists()


def test_preview_stores_nothing_and_says_what_the_import_then_does(campaign, observe, everything):
    before = observe(campaign)

    preview = import_now(campaign, everything, is_preview=True)

    assert observe(campaign) == before
    assert not Judgment.stored.exists()
    assert preview.changes == import_now(campaign, everything).changes
    assert "Adds 1 run (late)." in preview.changes
