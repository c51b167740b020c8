from django.db import models

from judging.campaigns.models import Campaign
from judging.topics.models import Topic


class StoredStrategyState(models.Model):
    """What a strategy has learnt from the campaign. It can always be learnt again."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="strategy_states")
    strategy = models.CharField(max_length=30)
    arrays = models.BinaryField()
    judgment_count = models.PositiveIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "strategy"], name="one_state_per_strategy")
        ]

    def __str__(self) -> str:
        return f"{self.strategy} after {self.judgment_count} judgments"


class Queue(models.Model):
    """The worker's picks for a topic: a `qrelay.strategies.plans.Plan`."""

    topic = models.OneToOneField(Topic, models.CASCADE, primary_key=True, related_name="queue")
    plan = models.JSONField()

    def __str__(self) -> str:
        return f"Queue of topic {self.topic}"
