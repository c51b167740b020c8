from datetime import timedelta

import pytest
from django.utils import timezone

from judging.jobs.background import JobType
from judging.models import Job
from qrelay_site.operations.sweeper import Sweeper

pytestmark = pytest.mark.django_db


@pytest.fixture
def work(request):
    """Records its calls, and does whatever `work.during` is set to."""

    def perform(subject_id):
        job.calls.append(subject_id)
        job.during()

    job = JobType(request.node.name, perform, "reports")
    job.calls, job.during = [], lambda: None
    return job


def let_time_pass(work):
    work.job(1).update(held_until=timezone.now() - timedelta(seconds=1))


def test_piled_up_requests_and_repeated_messages_do_the_work_once(work):
    work.request(1)
    work.request(1)

    work.task(1)
    work.task(1)

    assert work.calls == [1]


def test_request_made_during_the_work_is_still_owed(work):
    work.request(1)
    work.during = lambda: work.request(1)

    work.task(1)

    assert work.job(1).due().exists()


def test_work_in_hand_is_left_alone_until_its_lease_runs_out(work):
    work.request(1)
    work.claim(1)

    work.task(1)
    assert work.calls == []

    let_time_pass(work)
    work.task(1)
    assert work.calls == [1]


def test_failed_work_records_why_and_waits_before_another_try(work):
    work.request(1)
    work.during = lambda: 1 / 0
    work.task(1)
    work.task(1)
    assert work.calls == [1]
    assert "ZeroDivisionError" in work.job(1).pending().get().error

    work.during = lambda: None
    let_time_pass(work)
    work.task(1)

    assert not work.job(1).pending().exists()
    assert work.job(1).get().error == ""


def test_a_job_of_an_unknown_type_holds_up_no_other(work, monkeypatch):
    sent = []
    monkeypatch.setattr(work, "send", sent.append)
    Job.objects.create(task="no_such_job", subject_id=1)
    work.request(2)

    Sweeper(["reports"]).sweep(now=0)

    assert sent == [2]
