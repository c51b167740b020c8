from django.db import models

from judging.models.campaigns import Campaign


class Topic(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="topics")
    # The id that the organiser's files use.
    key = models.TextField()
    query = models.TextField()
    reformulation = models.TextField(blank=True)
    description = models.TextField(blank=True)
    narrative = models.TextField(blank=True)
    # {"length": "short", ...}
    categories = models.JSONField(default=dict)
    # [{"id": "1", "text": "..."}, ...]
    subtopics = models.JSONField(default=list)
    hardness = models.FloatField(default=0)

    # Topics open in this order, which is shuffled so that any first few are a fair sample.
    position = models.PositiveIntegerField(default=0)
    is_selected = models.BooleanField(default=True)
    target = models.PositiveIntegerField(default=0)
    top_up = models.PositiveIntegerField(default=0)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(fields=["campaign", "finished_at", "position"])]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "key"], name="one_topic_per_key")
        ]

    def __str__(self) -> str:
        return self.key


class TopicRuns(models.Model):
    """Every run's whole list for the topic: a `qrelay.rankings.TopicRankings`."""

    topic = models.OneToOneField(Topic, models.CASCADE, primary_key=True, related_name="runs")
    rankings = models.BinaryField()

    def __str__(self) -> str:
        return f"Runs of topic {self.topic}"


class TopicPool(models.Model):
    """Read through `judging.evidence`. Lists of numbers are positions in `documents`."""

    topic = models.OneToOneField(Topic, models.CASCADE, primary_key=True, related_name="pool")
    documents = models.JSONField()
    # A `qrelay.samples.Sample`, drawn once.
    sample = models.JSONField(null=True)
    # Worked out when the topic is first queued.
    twins = models.JSONField(null=True)
    textless = models.JSONField(default=list)
    # {document id: label}
    machine_labels = models.JSONField(default=dict)
    ranks = models.BinaryField()

    def __str__(self) -> str:
        return f"Pool of topic {self.topic}"


class Queue(models.Model):
    """The worker's picks for a topic: a `qrelay.strategies.plans.Plan`."""

    topic = models.OneToOneField(Topic, models.CASCADE, primary_key=True, related_name="queue")
    plan = models.JSONField()

    def __str__(self) -> str:
        return f"Queue of topic {self.topic}"


class Document(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="documents", db_index=False)
    key = models.TextField()
    # Equal for identical documents.
    digest = models.BigIntegerField()
    is_html = models.BooleanField(default=False)
    title = models.TextField(blank=True)
    text = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "key"], name="one_document_per_key")
        ]

    def __str__(self) -> str:
        return self.key
