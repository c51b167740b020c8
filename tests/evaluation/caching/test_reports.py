from datetime import timedelta

import pytest
from django.utils import timezone

from evaluation.cost.report import COST
from evaluation.models import Snapshot
from evaluation.results.report import ESTIMATES
from evaluation.tasks import request_stale_snapshots
from judging.jobs.background import run_due_jobs
from judging.models import Worker


def is_pending(campaign):
    return ESTIMATES.work.job(campaign.pk).pending().exists()


def stored_parts(campaign):
    parts = ESTIMATES.read(campaign).snapshot.parts.all()
    return {part.name: bytes(part.content) for part in parts}


def test_a_snapshot_is_requested_only_while_the_campaign_is_ahead_of_it(
    campaign, add_member, judge, refresh
):
    refresh()
    Snapshot.objects.update(next_at=timezone.now())
    request_stale_snapshots()
    assert not is_pending(campaign)

    judge(add_member(campaign), 1)
    request_stale_snapshots()
    assert is_pending(campaign)

    run_due_jobs()
    assert ESTIMATES.read(campaign).content.judged == 1


def test_a_slow_snapshot_is_followed_by_a_pause(campaign, monkeypatch):
    now = timezone.now()
    clock = iter([now - timedelta(seconds=10)])
    monkeypatch.setattr(timezone, "now", lambda: next(clock, now))
    ESTIMATES.take_snapshot(campaign.pk)
    campaign.save(update_fields=["name"])

    now += timedelta(seconds=29)
    request_stale_snapshots()
    assert not is_pending(campaign)

    now += timedelta(seconds=2)
    request_stale_snapshots()
    assert is_pending(campaign)


def test_a_change_during_the_computation_leaves_the_snapshot_stale(campaign, monkeypatch):
    compute = ESTIMATES.compute
    monkeypatch.setattr(
        ESTIMATES, "compute", lambda known: known.save(update_fields=["name"]) or compute(known)
    )

    ESTIMATES.take_snapshot(campaign.pk)

    campaign.refresh_from_db()
    assert not ESTIMATES.check_freshness(campaign, ESTIMATES.read(campaign)).is_current


def test_snapshots_taken_along_the_way_end_equal_to_a_clean_rebuild(
    make_campaign, add_member, judge, refresh
):
    campaign = make_campaign(strategy="million-query", targets=[4, 8])
    assessor = add_member(campaign)
    for _ in range(4):
        judge(assessor, 5)
        refresh()
    along_the_way = stored_parts(campaign)
    assert campaign.snapshots.filter(report="estimates").count() == 2

    campaign.snapshots.all().delete()
    refresh()

    assert stored_parts(campaign) == along_the_way


def test_a_half_written_or_outdated_snapshot_is_never_read(campaign, refresh):
    refresh()
    whole = ESTIMATES.read(campaign).snapshot
    campaign.snapshots.create(report="estimates", schema_hash=whole.schema_hash, revision=99)
    assert ESTIMATES.read(campaign).snapshot == whole

    campaign.snapshots.update(schema_hash=0)
    assert ESTIMATES.read(campaign) is None
    refresh()
    assert ESTIMATES.read(campaign) is not None


def test_pages_say_when_the_worker_is_missing_or_failing(campaign, visit, refresh, monkeypatch):
    visitor = visit(campaign)
    refresh()
    assert "No worker is running" in visitor.read()

    Worker.objects.create(queue="reports", seen_at=timezone.now())
    assert "No worker" not in visitor.read()
    assert "Up to date" in visitor.read()

    monkeypatch.setattr(ESTIMATES, "compute", lambda campaign: 1 / 0)
    campaign.save(update_fields=["name"])
    refresh()
    page = visitor.read()
    assert "ZeroDivisionError" in page
    assert "Up to date" not in page


@pytest.mark.parametrize("report", [ESTIMATES, COST])
def test_a_page_is_told_to_fetch_itself_only_when_there_is_a_newer_snapshot(
    report, campaign, visit
):
    visitor = visit(campaign)
    shown = ESTIMATES.check_freshness(campaign, ESTIMATES.read(campaign)).stamp
    assert "HX-Trigger" not in visitor.get("freshness/estimates/", shown=shown)

    report.take_snapshot(campaign.pk)

    assert "snapshot" in visitor.get("freshness/estimates/", shown=shown)["HX-Trigger"]


def test_pages_wait_for_the_first_snapshot(campaign, visit):
    visitor = visit(campaign)
    campaign.snapshots.all().delete()

    assert "Computing the first results" in visitor.read("runs/")
    assert visitor.get("runs/", download="scores").status_code == 404
