from django.db import migrations

GUARD = """
CREATE TRIGGER immutable BEFORE UPDATE ON threats_threatversion
    FOR EACH ROW WHEN (to_jsonb(OLD) - 'state' <> to_jsonb(NEW) - 'state')
    EXECUTE FUNCTION refuse_change('Only the state of a threat model can change.');
"""


class Migration(migrations.Migration):
    dependencies = [("threats", "0001_initial")]
    operations = [migrations.RunSQL([GUARD], "DROP TRIGGER immutable ON threats_threatversion")]
