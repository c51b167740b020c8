from typing import Any

from django.db import migrations, models


def discard_strategy_states(apps: Any, schema_editor: Any) -> None:
    """Discard what strategies learnt, which now depends on the measure. It is learnt again."""
    states = apps.get_model("judging", "StoredStrategyState")
    states.objects.using(schema_editor.connection.alias).all().delete()


class Migration(migrations.Migration):
    dependencies = [("judging", "0003_typed_samples_and_plans")]

    operations = [
        migrations.AddField("campaign", "measure", models.CharField(blank=True, max_length=60)),
        migrations.RunPython(discard_strategy_states, migrations.RunPython.noop),
    ]
