import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0007_stored_responses"),
    ]

    operations = [
        migrations.AddField(
            model_name="credential",
            name="is_parent_known",
            # Existing links and tokens did not record their parent.
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="credential",
            name="is_parent_known",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="credential",
            name="parent",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="judging.credential",
            ),
        ),
        migrations.AddField(
            model_name="credential",
            name="revoked_at",
            field=models.DateTimeField(null=True),
        ),
    ]
