import pytest
from django.utils import timezone

from evaluation.exports.downloads import FROM_ESTIMATES, STORED_FILES
from evaluation.models import Snapshot
from judging.jobs.background import run_due_jobs
from judging.models import Worker


@pytest.fixture
def worker(db, monkeypatch):
    """It does its work while a download waits."""
    Worker.objects.create(queue="reports", seen_at=timezone.now())
    monkeypatch.setattr("evaluation.caching.reports.sleep", lambda _: run_due_jobs(queue="reports"))


@pytest.mark.parametrize("name", [*STORED_FILES, *FROM_ESTIMATES])
def test_the_worker_makes_a_heavy_file_once_for_each_state_of_the_campaign(
    make_campaign, add_member, judge, organise, export, worker, name
):
    campaign = make_campaign(strategy="statap")
    ana, organiser = add_member(campaign), organise(campaign)
    made = Snapshot.objects.filter(report=name if name in STORED_FILES else "estimates")

    for count in (1, 2):
        judge(ana, 10)
        Worker.objects.update(seen_at=timezone.now())
        files = [organiser.get("export", name).getvalue().decode() for _ in range(2)]

        assert files == [export(campaign, name)] * 2
        assert made.count() == count


def test_a_download_does_not_wait_for_a_worker_that_fails(
    campaign, add_member, judge, organise, export, worker, monkeypatch
):
    judge(add_member(campaign), 10)
    monkeypatch.setattr(STORED_FILES["probabilities"], "compute", lambda _: 1 / 0)

    response = organise(campaign).get("export", "probabilities")

    assert response.getvalue().decode() == export(campaign, "probabilities")
