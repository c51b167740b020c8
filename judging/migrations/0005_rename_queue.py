"""Name the stored plans as such, since a queue is Celery's."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("judging", "0004_campaign_measure")]

    operations = [
        migrations.RenameModel("Queue", "StoredPlan"),
        migrations.AlterField(
            "storedplan",
            "topic",
            models.OneToOneField(
                "judging.topic",
                models.CASCADE,
                primary_key=True,
                related_name="stored_plan",
                serialize=False,
            ),
        ),
    ]
