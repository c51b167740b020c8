"""Record which answers came late, what an Undo took back, and which topics were taken back."""

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Exists, F, OuterRef, Q


def mark_late_answers(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Mark the answers that arrived when their assessor had lost the topic."""
    judgments = apps.get_model("judging", "Judgment").objects
    assignments = apps.get_model("judging", "Assignment").objects
    moment = OuterRef("created_at")
    for role in ("first", "second"):
        own = assignments.filter(
            topic=OuterRef("topic"),
            assessor=OuterRef("assessor"),
            is_second_opinion=role == "second",
        )
        held = own.filter(Q(ended_at=None) | Q(ended_at__gte=moment), created_at__lte=moment)
        lost = own.filter(ended_at__lt=moment)
        judgments.filter(Exists(lost), ~Exists(held), role=role).update(is_late=True)


def replan_corrected_topics(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Have the worker check again what is owed, wherever a correction may have hidden it."""
    is_corrected = (
        Q(is_late=True)
        | Q(assessor__is_excluded=True)
        | Q(answer="undo", reason__startswith="Returned to the pool")
    )
    corrected = apps.get_model("judging", "Judgment").objects.filter(is_corrected)
    jobs = apps.get_model("judging", "Job").objects
    campaigns = set()
    for topic, campaign in set(corrected.values_list("topic", "topic__campaign")):
        campaigns.add(campaign)
        job = {"task": "plan_topic", "subject_id": topic}
        if not jobs.filter(**job).update(wanted=F("wanted") + 1):
            jobs.create(**job)
    # Their cached reports may rest on grades that no longer count.
    for campaign in campaigns:
        apps.get_model("judging", "Change").objects.create(campaign_id=campaign)


class Migration(migrations.Migration):
    dependencies = [("judging", "0005_rename_queue")]

    operations = [
        migrations.AddField("assignment", "is_taken_back", models.BooleanField(default=False)),
        migrations.AddField("judgment", "is_late", models.BooleanField(default=False)),
        migrations.AddField("judgment", "undoes", models.UUIDField(null=True)),
        migrations.RunPython(mark_late_answers),
        migrations.RunPython(replan_corrected_topics),
    ]
