"""A campaign as of one moment, so that files made together agree while judging goes on."""

from collections import defaultdict
from functools import cached_property

from django.db.models import Max

from evaluation.qrels import Graded, read_graded
from judging.models import Campaign, Judgment
from judging.standing import Standing, read_standings


class Record:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        last = Judgment.objects.aggregate(last=Max("pk", default=0))["last"]
        self.log = Judgment.objects.filter(topic__campaign=campaign, pk__lte=last)

    @cached_property
    def standings(self) -> defaultdict[int, Standing]:
        return read_standings(self.log)

    @cached_property
    def graded(self) -> list[Graded]:
        return read_graded(self.campaign, standings=self.standings)
