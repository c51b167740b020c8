"""A campaign as of one moment, so that files made together agree while judging goes on."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from django.db.models import Max, QuerySet

from evaluation.boards import Board
from evaluation.estimates import Estimates, estimate_topics
from evaluation.findings import RunFacts
from evaluation.qrels import Graded, begun_topics, read_graded
from judging.evidence import load_evidence
from judging.models import Campaign, Judgment, Run, Topic
from judging.standing import Standing, read_standings
from qrelay.evidence import Evidence


class Scores(NamedTuple):
    """What a snapshot keeps of the estimates."""

    runs: Sequence[Run | RunFacts]
    # Their keys, in the order of every board's rows.
    topics: list[str]
    boards: list[Board]


class Record:
    """Each view of the log is worked out when it is first asked for."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        last = Judgment.objects.aggregate(last=Max("pk", default=0))["last"]
        self.log = Judgment.objects.filter(topic__campaign=campaign, pk__lte=last)

    @cached_property
    def standings(self) -> defaultdict[int, Standing]:
        return read_standings(self.log)

    @cached_property
    def topics(self) -> QuerySet[Topic]:
        """Those that count, in scores and in files alike."""
        return begun_topics(self.campaign, self.standings)

    @cached_property
    def graded(self) -> list[Graded]:
        return read_graded(self.campaign, self.topics, self.standings)

    @cached_property
    def begun(self) -> list[tuple[Topic, Evidence]]:
        return list(load_evidence(self.campaign, self.topics, standings=self.standings))

    @property
    def evidence(self) -> list[Evidence]:
        return [known for _, known in self.begun]

    @cached_property
    def estimates(self) -> Estimates:
        return estimate_topics(self.campaign, self.begun, self.standings)

    @cached_property
    def scores(self) -> Scores:
        runs, topics, _, boards = self.estimates
        return Scores(runs, [topic.key for topic in topics], boards)
