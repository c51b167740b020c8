"""A consistent view of a campaign, so that files written together agree during judging."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from django.db.models import Max, QuerySet

from evaluation.scores.estimates import CampaignEstimates, estimate_topics, find_topic_target
from evaluation.scores.tables import NamedRun, ScoreTable
from judging.log.current import CurrentJudgments, read_current_judgments
from judging.log.graded import GradedTopic, judged_topics, read_graded
from judging.log.topic_states import load_topic_states
from judging.models import Campaign, Judgment, Run, Topic
from qrelay.data.qrels import TopicTarget
from qrelay.data.topic_state import TopicState


class CampaignScores(NamedTuple):
    """The score tables with the names of their runs and topics, for exports."""

    runs: Sequence[NamedRun]
    # Topic keys, in the order of every table's rows.
    topics: list[str]
    tables: list[ScoreTable]


class CampaignData:
    """A campaign with its judgment log up to one moment. Each property is computed on first use."""

    def __init__(self, campaign: Campaign) -> None:
        # Read first, so that a change made meanwhile leaves the result stale.
        self.revision = campaign.read_revision()
        self.campaign = Campaign.objects.get(pk=campaign.pk)
        last = Judgment.objects.aggregate(last=Max("pk", default=0))["last"]
        self.log = Judgment.objects.filter(topic__campaign=campaign, pk__lte=last)

    @cached_property
    def current_by_topic(self) -> defaultdict[int, CurrentJudgments]:
        return read_current_judgments(self.log)

    @cached_property
    def runs(self) -> list[Run]:
        return list(self.campaign.runs.all())

    @cached_property
    def topics(self) -> QuerySet[Topic]:
        """The judged topics, which are the same in scores and in exports."""
        return judged_topics(self.campaign, self.current_by_topic)

    @cached_property
    def graded(self) -> list[GradedTopic]:
        return read_graded(self.campaign, self.topics, self.current_by_topic)

    @cached_property
    def topics_with_states(self) -> list[tuple[Topic, TopicState]]:
        return list(
            load_topic_states(
                self.campaign, self.topics, current_by_topic=self.current_by_topic, runs=self.runs
            )
        )

    @property
    def states(self) -> list[TopicState]:
        return [state for _, state in self.topics_with_states]

    @cached_property
    def targets(self) -> dict[str, TopicTarget]:
        """Each judged topic's place in weighted MAP, by its key."""
        return {
            topic.key: find_topic_target(self.campaign, topic, state)
            for topic, state in self.topics_with_states
        }

    @cached_property
    def estimates(self) -> CampaignEstimates:
        return estimate_topics(
            self.campaign, self.runs, self.topics_with_states, self.current_by_topic
        )

    @cached_property
    def scores(self) -> CampaignScores:
        runs, topics, _, tables = self.estimates
        return CampaignScores(runs, [topic.key for topic in topics], tables)
