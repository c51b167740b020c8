"""A campaign under way, with one of everything that a page can show."""

from collections.abc import Iterator, Mapping
from datetime import timedelta
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.utils import timezone

from benchmarks.sweep.inputs import TARGET, Inputs
from judging.accounts.members import admit
from judging.assignments.dispatch import take_topic
from judging.campaigns.lookup import find_campaign
from judging.desk.prefetch import next_document
from judging.jobs.background import run_due_jobs
from judging.models import Assignment, Campaign, Document, Judgment, Member, Topic
from judging.selection.plans import prepare_topics
from qrelay.formats import read_qrels

NAME = "sweep"
ASSESSORS = 5
JUDGED_SHARE = 0.8
# Of the judged topics, one in this many has a second opinion.
SECOND_OPINIONS = 10


class Scene(NamedTuple):
    inputs: Inputs
    campaign: Campaign
    organiser: Member
    # With a document on the screen.
    assignment: Assignment
    document: Document
    # Holds no topic.
    newcomer: Member
    second_opinion: Judgment


def set_scene(inputs: Inputs) -> Scene:
    campaign = find_campaign(NAME)
    judge_most(campaign, read_qrels(inputs.qrels).grades)
    campaign.budget = 2 * TARGET * campaign.topics.count()
    campaign.save(update_fields=["budget"])
    prepare_topics.request(campaign.pk)
    run_due_jobs(queue="picks")
    assignment = take_topic(admit(campaign, "assessor 0"))
    document = next_document(assignment)
    organiser = admit(campaign, "organiser", Member.Role.ORGANISER)
    newcomer = admit(campaign, "newcomer")
    second = Judgment.objects.filter(role=Judgment.Role.SECOND).earliest("pk")
    return Scene(inputs, campaign, organiser, assignment, document, newcomer, second)


@transaction.atomic
def judge_most(campaign: Campaign, grades: Mapping[str, Mapping[str, int]]) -> None:
    """Straight into the log, as of an hour ago: at the desk it would take longer than the sweep."""
    assessors = [admit(campaign, f"assessor {number}") for number in range(ASSESSORS)]
    rng, then = np.random.default_rng(0), timezone.now() - timedelta(hours=1)
    judged = campaign.topics.filter(position__gte=(1 - JUDGED_SHARE) * campaign.topics.count())

    def opinions(topic: Topic, role: str, turn: int) -> Iterator[Judgment]:
        for document in topic.pool.documents[:TARGET]:
            grade = grades[topic.key].get(document, 0) if rng.random() < 0.9 else rng.integers(4)
            yield Judgment(
                topic=topic,
                document=document,
                assessor=assessors[(topic.position + turn) % ASSESSORS],
                role=role,
                grade=grade,
                active_seconds=rng.lognormal(2.4, 0.5),
                created_at=then,
            )

    for topic in judged.select_related("pool"):
        Judgment.objects.bulk_create(opinions(topic, Judgment.Role.FIRST, 0))
        if topic.position % SECOND_OPINIONS == 0:
            Judgment.objects.bulk_create(opinions(topic, Judgment.Role.SECOND, 1))
    judged.update(finished_at=then)
