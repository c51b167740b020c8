"""Give members a role and jobs explicit names, record changes as rows, and rename private terms."""

from typing import Any

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

JOB_NAMES = {
    "evaluation.cost.report.report_cost": "report_cost",
    "evaluation.downloads.store_prels": "report_prels",
    "evaluation.downloads.store_probabilities": "report_probabilities",
    "evaluation.findings.report_estimates": "report_estimates",
    "evaluation.quality.report.report_quality": "report_quality",
    "evaluation.release.store.freeze_release": "freeze_release",
    "judging.deletion.purge_campaign": "purge_campaign",
    "judging.imports.batches.run_imports": "run_imports",
    "judging.queues.prepare_topics": "prepare_topics",
    "judging.queues.refill_queue": "plan_topic",
    "judging.queues.refresh_lessons": "update_strategy_state",
    "judging.top_ups.share_out_top_up": "distribute_top_up",
}


def convert_rows(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for old, new in JOB_NAMES.items():
        apps.get_model("judging", "Job").objects.filter(task=old).update(task=new)
    members: Any = apps.get_model("judging", "Member").objects
    members.filter(is_organiser=True).update(role="organiser")
    for batch in apps.get_model("judging", "Import").objects.all():
        notes = (note for subject in sorted(batch.notes) for note in batch.notes[subject])
        batch.omissions = [note for note in notes if note.startswith("Left out")]
        batch.save(update_fields=["omissions"])
    # PostgreSQL alters no table that has deferred checks pending.
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("judging", "0001_initial")]

    operations = [
        migrations.RenameModel("Action", "AuditEntry"),
        migrations.AlterField(
            "auditentry",
            "campaign",
            models.ForeignKey(
                "judging.campaign", django.db.models.deletion.CASCADE, related_name="audit_entries"
            ),
        ),
        migrations.RemoveConstraint("lessons", "one_lesson_per_strategy"),
        migrations.RenameModel("Lessons", "StoredStrategyState"),
        migrations.AlterField(
            "storedstrategystate",
            "campaign",
            models.ForeignKey(
                "judging.campaign",
                django.db.models.deletion.CASCADE,
                related_name="strategy_states",
            ),
        ),
        migrations.AddConstraint(
            "storedstrategystate",
            models.UniqueConstraint(fields=("campaign", "strategy"), name="one_state_per_strategy"),
        ),
        migrations.RenameField("campaign", "revision", "compacted_changes"),
        migrations.RenameField("member", "is_set_aside", "is_excluded"),
        migrations.RenameField("topicpool", "twins", "duplicates"),
        migrations.AlterField("campaign", "kind", models.CharField(default="adhoc", max_length=30)),
        migrations.AlterField(
            "judgment",
            "role",
            models.CharField(
                choices=[
                    ("first", "First"),
                    ("second", "Second"),
                    ("check", "Gold Check"),
                    ("ruling", "Adjudication"),
                    ("imported", "Imported"),
                ],
                default="first",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            "Change",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        "judging.campaign",
                        django.db.models.deletion.CASCADE,
                        related_name="changes",
                    ),
                ),
            ],
        ),
        migrations.AddField("import", "omissions", models.JSONField(default=list)),
        migrations.AddField(
            "member",
            "role",
            models.CharField(
                choices=[("assessor", "Assessor"), ("organiser", "Organiser")],
                default="assessor",
                max_length=20,
            ),
        ),
        migrations.RunPython(convert_rows),
        migrations.RemoveField("member", "is_organiser"),
    ]
