from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("occurrences", "0010_ranges")]

    operations = [
        migrations.AddField(
            model_name="taxonrange",
            name="squares",
            field=models.JSONField(help_text="Where it occurs, kept in the same way.", null=True),
        ),
    ]
