from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0001_initial")]

    operations = [
        migrations.RenameField("snapshot", "section", "report"),
        migrations.RenameField("snapshot", "layout", "schema_hash"),
    ]
