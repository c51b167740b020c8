"""Queries for the topics that are waiting for an assessor."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from judging.log.current import JudgmentRole
from judging.models import Assignment, Campaign, Judgment, Member, Topic

# Fibonacci hashing gives a low-discrepancy sequence, so a share of the hash values is nearly the
# same share of any first few topics.
MULTIPLIER, MODULUS = 987, 1597


def held(is_second_opinion: bool) -> Exists:
    """Test whether the outer query's topic has an assignment that has not expired."""
    live = Q(expires_at=None) | Q(expires_at__gte=timezone.now())
    return Exists(assignments().filter(live, is_second_opinion=is_second_opinion, ended_at=None))


def assignments() -> QuerySet[Assignment]:
    return Assignment.objects.filter(topic=OuterRef("pk"))


def first_opinions() -> QuerySet[Judgment]:
    return Judgment.objects.filter(
        topic=OuterRef("pk"), role=JudgmentRole.FIRST, assessor__is_excluded=False
    )


def selected_topics(campaign: Campaign) -> QuerySet[Topic]:
    return campaign.topics.filter(is_selected=True)


def unfinished_topics(campaign: Campaign) -> QuerySet[Topic]:
    """Select the topics that are owed judgments. One that is begun is, even if not selected."""
    return campaign.topics.filter(Q(is_selected=True) | Exists(first_opinions()), finished_at=None)


def available_topics(campaign: Campaign) -> QuerySet[Topic]:
    """Select the topics that an assessor can take: abandoned ones first, then in order."""
    topics = unfinished_topics(campaign).filter(~held(False))
    topics = topics.alias(is_begun=Exists(first_opinions()))
    if campaign.develops_topics:
        topics = topics.filter(~Q(description="") | Q(is_begun=True))
    return topics.order_by("-is_begun", "position")


def undeveloped_topics(campaign: Campaign) -> QuerySet[Topic]:
    """Select the queries that still need a description from an assessor."""
    if not campaign.develops_topics:
        return Topic.objects.none()
    topics = unfinished_topics(campaign).filter(description="")
    return topics.filter(~held(False), ~Exists(first_opinions())).order_by("position")


def topics_owed_second_opinion(campaign: Campaign) -> QuerySet[Topic]:
    """Select the finished topics that were drawn for a second opinion and still lack it."""
    given = assignments().filter(
        is_second_opinion=True, is_complete=True, assessor__is_excluded=False
    )
    return (
        selected_topics(campaign)
        .alias(hashed=(F("position") * MULTIPLIER + campaign.seed % MODULUS) % MODULUS)
        .filter(hashed__lt=round(campaign.second_opinion_share * MODULUS))
        .filter(Exists(first_opinions()), ~Exists(given))
        .exclude(finished_at=None)
        .order_by("position")
    )


def not_taken_from(assessor: Member, is_second_opinion: bool = False) -> Q:
    """Test that no organiser took the outer query's topic back from this assessor."""
    own = assignments().filter(assessor=assessor, is_second_opinion=is_second_opinion)
    return ~Q(Exists(own.filter(is_taken_back=True)))


def available_first_opinions(assessor: Member) -> QuerySet[Topic]:
    return available_topics(assessor.campaign).filter(not_taken_from(assessor))


def available_queries(assessor: Member) -> QuerySet[Topic]:
    return undeveloped_topics(assessor.campaign).filter(not_taken_from(assessor))


def available_second_opinions(assessor: Member) -> QuerySet[Topic]:
    topics = topics_owed_second_opinion(assessor.campaign).filter(not_taken_from(assessor, True))
    return topics.filter(~held(True), ~Exists(first_opinions().filter(assessor=assessor)))


def waiting_after_take_back(campaign: Campaign) -> QuerySet[Assignment]:
    """Select the assignments that were taken back, and whose topics nobody has taken up."""
    first = unfinished_topics(campaign).filter(~held(False))
    second = topics_owed_second_opinion(campaign).filter(~held(True))
    is_waiting = Q(is_second_opinion=False, topic__in=first)
    is_waiting |= Q(is_second_opinion=True, topic__in=second)
    return Assignment.objects.filter(is_waiting, is_taken_back=True).order_by("pk")
