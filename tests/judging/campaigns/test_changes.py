import pytest
from django.db import transaction
from django.utils import timezone

from judging.accounts.members import invite
from judging.assignments.dispatch import take_topic
from judging.models import Assignment, Campaign, Gold, Judgment, Member, Topic, TopicPool


def first_topic(campaign):
    return campaign.topics.first()


WRITES = {
    "campaign": lambda c: Campaign.objects.filter(pk=c.pk).update(cutoff=5),
    "run": lambda c: c.runs.create(row=9, position=9, name="late"),
    "topic": lambda c: c.topics.update(top_up=1),
    "topics in bulk": lambda c: Topic.objects.bulk_update(c.topics.all(), ["hardness"]),
    "rows that stop matching": lambda c: c.topics.filter(finished_at=None).update(
        finished_at=timezone.now()
    ),
    "pool": lambda c: TopicPool.objects.filter(topic__campaign=c).update(machine_labels={"d": 1}),
    "judgment": lambda c: first_topic(c).judgments.create(document="d", grade=1),
    "judgments in bulk": lambda c: Judgment.objects.bulk_create(
        [Judgment(topic=first_topic(c), document="d", grade=1)]
    ),
    "gold": lambda c: Gold.objects.update_or_create(topic=first_topic(c), document="d", grade=1),
    "member": lambda c: c.members.update(is_excluded=True),
    "assignment": lambda c: take_topic(c.members.get()),
    "overhead": lambda c: c.members.get().overheads.create(step="view", active_seconds=1),
}


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_any_write_that_reports_read_moves_its_own_campaigns_revision(
    make_campaign, add_member, write
):
    ours, other = make_campaign("ours"), make_campaign("other")
    add_member(ours)
    before, others_before = ours.read_revision(), other.read_revision()

    write(ours)

    assert ours.read_revision() > before
    assert other.read_revision() == others_before


def test_writes_that_no_report_reads_and_those_that_match_no_row_leave_it(campaign, add_member):
    assignment = take_topic(add_member(campaign))
    before = campaign.read_revision()

    assignment.save(update_fields=["expires_at", "offered"])
    Assignment.objects.update(expires_at=None)
    Member.objects.update(role="organiser")
    invite(campaign, "newcomer")
    invite(campaign, "newcomer")
    campaign.topics.filter(key="none such").update(top_up=1)

    assert campaign.read_revision() == before


def test_a_write_that_is_rolled_back_leaves_it(campaign):
    before = campaign.read_revision()

    with transaction.atomic():
        campaign.topics.update(top_up=1)
        transaction.set_rollback(True)

    assert campaign.read_revision() == before


def test_compacting_keeps_the_revision_and_deletes_the_rows(campaign):
    before = campaign.read_revision()
    assert campaign.changes.exists()

    campaign.compact_changes()

    assert (campaign.read_revision(), campaign.changes.count()) == (before, 0)
