"""What the worker stores to select documents: each strategy's state, and each topic's plan."""

from django.db import models

from judging.campaigns.models import Campaign
from judging.database.fields import TypedJSONField
from judging.topics.models import Topic
from qrelay.strategies.plans import Plan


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


class StoredPlan(models.Model):
    """The worker's picks for a topic."""

    topic = models.OneToOneField(
        Topic, models.CASCADE, primary_key=True, related_name="stored_plan"
    )
    plan = TypedJSONField(Plan)

    def __str__(self) -> str:
        return f"Plan of topic {self.topic}"
