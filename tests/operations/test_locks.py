"""Meetings of two transactions that only PostgreSQL's row locks allow."""

from tests.support.services import PostgreSQL
from tests.support.site import Site

RETURN_WHILE_TOPIC_IS_TAKEN = """
from concurrent.futures import ThreadPoolExecutor

from qrelay_site.operations.startup import load_site
load_site()
from django.utils import timezone
from judging.assignments import leases
from judging.assignments.assignment_log import open_assignment_log
from judging.assignments.dispatch import take_topic
from judging.models import Assignment, Campaign
from judging.accounts.members import admit

ann, bob = (admit(Campaign.objects.get(), name) for name in ("ann", "bob"))
left = take_topic(ann)
Assignment.objects.update(expires_at=timezone.now())
with ThreadPoolExecutor() as elsewhere, open_assignment_log(ann, left.pk) as log:
    leases.renew(log.assignment)
    taken = elsewhere.submit(take_topic, bob).result(timeout=10)
assert taken.topic != left.topic
"""


def test_nobody_waits_for_an_assessor_who_returns_to_an_abandoned_topic(tmp_path, track):
    """Whoever waited would hold the campaign's row, which the one who returns needs next."""
    with PostgreSQL() as server:
        site = Site(tmp_path, DATABASE_URL=server.new_database())
        site.run("create", "trial", *track.arguments, "--strategy", "depth")

        script = site.spawn(
            "-c", RETURN_WHILE_TOPIC_IS_TAKEN, program=site.program.with_name("python")
        )

        assert script.wait() == 0, site.log.read_text()
