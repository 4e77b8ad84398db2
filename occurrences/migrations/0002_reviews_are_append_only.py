from django.db import migrations

GUARD = """
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE integrity_constraint_violation USING MESSAGE = TG_ARGV[0];
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON occurrences_review
    FOR EACH ROW EXECUTE FUNCTION refuse_change('Reviews are append-only.');
"""


class Migration(migrations.Migration):
    dependencies = [("occurrences", "0001_initial")]
    operations = [migrations.RunSQL([GUARD], "DROP FUNCTION refuse_change CASCADE")]
