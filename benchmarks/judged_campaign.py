"""A large campaign that is judged already, written straight into the database."""

import numpy as np
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client
from django.utils import timezone

from judging.models import Campaign, Judgment, Member, Run, Topic, TopicPool, TopicRuns
from judging.topics.pools import pool_fields
from qrelay.analysis.hardness import topic_hardness
from qrelay.data.rankings import TopicRankings
from qrelay.sampling.targets import assign_targets

TARGETS = [8, 16, 32, 64, 128]
DOCUMENTS = 600
DEPTH = 100


@transaction.atomic
def invent_campaign(runs: int, topics: int, strategy: str) -> Campaign:
    rng = np.random.default_rng(0)
    campaign = Campaign.objects.create(
        name="large", status=Campaign.Status.OPEN, strategy=strategy, targets=TARGETS
    )
    Run.objects.bulk_create(
        Run(campaign=campaign, row=n, position=n, name=f"r{n}") for n in range(runs)
    )
    user = User.objects.create(username="organiser")
    member = campaign.members.create(name="organiser", user=user, role="organiser")
    noise = rng.uniform(1, 3, (runs, 1))
    for number, target in enumerate(assign_targets(topics, TARGETS, rng)):
        invent_topic(member, number, target, noise, rng)
    return campaign


def invent_topic(
    assessor: Member, number: int, target: int, noise: np.ndarray, rng: np.random.Generator
) -> None:
    merit = rng.normal(size=DOCUMENTS)
    scores = merit + noise * rng.normal(size=(len(noise), DOCUMENTS))
    places = np.argsort(-scores, axis=1)[:, :DEPTH]
    rankings = TopicRankings(
        [f"D{number}-{n:03}" for n in range(DOCUMENTS)],
        np.arange(len(noise) + 1) * DEPTH,
        places.ravel().astype(np.uint16),
        np.take_along_axis(scores, places, axis=1).ravel(),
    )
    pool = rankings.pool(rankings.candidates(DEPTH))
    topic = Topic.objects.create(
        campaign=assessor.campaign,
        key=str(number),
        query=f"query {number}",
        categories={"length": ("short", "long")[number % 2], "slant": "abc"[number % 3]},
        hardness=topic_hardness(pool),
        position=number,
        target=target,
        finished_at=timezone.now(),
    )
    TopicRuns.objects.create(topic=topic, rankings=rankings.to_bytes())
    TopicPool.objects.create(topic=topic, **pool_fields(pool))
    grades = np.clip(2 * (merit + rng.normal(size=DOCUMENTS) - 2), 0, 3).astype(int)
    grade_of = dict(zip(rankings.documents, grades.tolist(), strict=True))
    Judgment.objects.bulk_create(
        Judgment(
            topic=topic, document=key, assessor=assessor, grade=grade_of[key], active_seconds=9
        )
        for key in pool.documents[:target]
    )


def sign_in(campaign: Campaign) -> str:
    """The organiser's cookie."""
    client = Client()
    client.force_login(campaign.members.get().user)
    return "; ".join(f"{name}={cookie.value}" for name, cookie in client.cookies.items())


@transaction.atomic
def log_judgment(campaign: Campaign) -> None:
    """The write that a desk waits for. It moves no revision, so that it starts no snapshot."""
    topic = campaign.topics.select_related("pool").earliest("pk")
    campaign.members.get().judgments.create(topic=topic, document=topic.pool.documents[0], grade=1)
