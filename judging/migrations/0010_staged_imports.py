"""Rows name the file that they came from, and an import can be staged and withdrawn."""

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0009_document_fields_and_media"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="upload",
            options={"ordering": ["pk"]},
        ),
        migrations.RemoveConstraint(
            model_name="document",
            name="one_document_per_key",
        ),
        migrations.RemoveConstraint(
            model_name="gold",
            name="one_gold_grade",
        ),
        migrations.RemoveConstraint(
            model_name="run",
            name="one_run_per_row",
        ),
        migrations.RemoveConstraint(
            model_name="run",
            name="one_run_per_name",
        ),
        migrations.AddField(
            model_name="document",
            name="upload",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="judging.upload",
            ),
        ),
        migrations.AddField(
            model_name="gold",
            name="upload",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="judging.upload",
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="author",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="import",
            name="changes",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="import",
            name="has_leftovers",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="import",
            name="needs_refresh",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="import",
            name="replaces_runs",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="import",
            name="version",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="import",
            name="via",
            field=models.CharField(
                choices=[("browser", "Browser"), ("api", "Api"), ("command", "Command")],
                default="api",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="was_withdrawn",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="judgment",
            name="upload",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="judging.upload",
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="is_withdrawn",
            field=models.BooleanField(default=False),
        ),
        migrations.RenameField(model_name="run", old_name="position", new_name="row"),
        migrations.AddField(
            model_name="run",
            name="upload",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="judging.upload",
            ),
        ),
        migrations.AddField(
            model_name="topic",
            name="upload",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="judging.upload",
            ),
        ),
        migrations.AddField(
            model_name="topicpool",
            name="imported_labels",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="topicpool",
            name="sampled_rows",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="upload",
            name="created_at",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="upload",
            name="error",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="upload",
            name="fields",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="upload",
            name="is_counted",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="upload",
            name="is_removed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="upload",
            name="preview",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="upload",
            name="replaced_topics",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="upload",
            name="summary",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="upload",
            name="withdrawn_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="upload",
            name="withdrawn_by",
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name="import",
            name="status",
            field=models.CharField(
                choices=[
                    ("checking", "Checking"),
                    ("ready", "Ready"),
                    ("waiting", "Waiting"),
                    ("done", "Done"),
                    ("failed", "Failed"),
                    ("missing", "Missing Documents"),
                    ("cancelled", "Cancelled"),
                    ("withdrawn", "Withdrawn"),
                ],
                default="waiting",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="position",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AlterField(
            model_name="upload",
            name="role",
            field=models.CharField(
                choices=[
                    ("topics", "Topics"),
                    ("runs", "Runs"),
                    ("documents", "Documents"),
                    ("qrels", "Judgments"),
                    ("machine_labels", "Machine labels"),
                    ("gold", "Gold"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="upload",
            index=models.Index(
                condition=models.Q(("is_counted", False)), fields=["id"], name="uncounted_uploads"
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(
                fields=("campaign", "key", "upload"), name="one_document_per_key"
            ),
        ),
        migrations.AddConstraint(
            model_name="gold",
            constraint=models.UniqueConstraint(
                fields=("topic", "document", "upload"), name="one_gold_grade"
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(fields=("campaign", "row"), name="one_run_per_row"),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                condition=models.Q(("position__isnull", False)),
                fields=("campaign", "name"),
                name="one_run_per_name",
            ),
        ),
    ]
