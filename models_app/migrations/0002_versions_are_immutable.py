from django.db import migrations

GUARD = """
CREATE TRIGGER immutable BEFORE UPDATE ON models_app_modelversion
    FOR EACH ROW WHEN (to_jsonb(OLD) - 'state' <> to_jsonb(NEW) - 'state')
    EXECUTE FUNCTION refuse_change('Only the state of a model version can change.');
"""


class Migration(migrations.Migration):
    dependencies = [
        ("models_app", "0001_initial"),
        ("occurrences", "0002_reviews_are_append_only"),
    ]
    operations = [migrations.RunSQL([GUARD], "DROP TRIGGER immutable ON models_app_modelversion")]
