import django.contrib.postgres.functions
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def verified(table: str) -> str:
    return f"""SELECT id, taxon_id, ST_X(point), ST_Y(point), finding, wild, hidden, obscured,
        accuracy_m, voucher, revision FROM {table} WHERE status = 'verified'"""


def mark_due(reports: str) -> str:
    return f"""INSERT INTO occurrences_duerange (taxon_id, report_id)
        SELECT taxon_id, CASE WHEN min(id) = max(id) THEN min(id) END FROM ({reports}) AS reports
        WHERE taxon_id IS NOT NULL AND wild AND finding IN ('found', 'treated') GROUP BY taxon_id;"""


ADDED, REMOVED = verified("added"), verified("removed")
ON_REPORTS = "ON occurrences_observation REFERENCING"
MARK = "FOR EACH STATEMENT EXECUTE FUNCTION mark_ranges_due()"
TRIGGERS = f"""
{mark_due(verified("occurrences_observation"))}
CREATE FUNCTION mark_ranges_due() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    CASE TG_OP
        WHEN 'INSERT' THEN {mark_due(ADDED)}
        WHEN 'DELETE' THEN {mark_due(REMOVED)}
        ELSE {mark_due(f"({ADDED} EXCEPT {REMOVED}) UNION ALL ({REMOVED} EXCEPT {ADDED})")}
    END CASE;
    RETURN NULL;
END $$;
CREATE TRIGGER range_added AFTER INSERT {ON_REPORTS} NEW TABLE added {MARK};
CREATE TRIGGER range_removed AFTER DELETE {ON_REPORTS} OLD TABLE removed {MARK};
CREATE TRIGGER range_changed AFTER UPDATE {ON_REPORTS} NEW TABLE added OLD TABLE removed {MARK};
"""


class Migration(migrations.Migration):
    dependencies = [
        ("occurrences", "0009_cleaning"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="DueRange",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        db_default=django.contrib.postgres.functions.RandomUUID(),
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("taxon_id", models.BigIntegerField()),
                (
                    "report_id",
                    models.BigIntegerField(help_text="If the change was to one report.", null=True),
                ),
                (
                    "transaction",
                    models.BigIntegerField(
                        db_default=models.Func(
                            function="txid_current", output_field=models.BigIntegerField()
                        )
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RangeExclusion",
            fields=[
                (
                    "observation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="range_exclusion",
                        serialize=False,
                        to="occurrences.observation",
                    ),
                ),
                ("revision", models.IntegerField()),
                ("reason", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "expert",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TaxonRange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("public", models.BooleanField()),
                ("records", models.IntegerField()),
                (
                    "withheld",
                    models.IntegerField(
                        help_text="Obscured reports that a public range leaves out."
                    ),
                ),
                ("places", models.IntegerField()),
                ("eoo_km2", models.FloatField()),
                ("aoo_km2", models.FloatField()),
                ("locations", models.IntegerField()),
                ("subpopulations", models.IntegerField()),
                (
                    "category",
                    models.TextField(
                        blank=True,
                        choices=[
                            ("CR", "Critically Endangered"),
                            ("EN", "Endangered"),
                            ("VU", "Vulnerable"),
                            ("LC or NT", "Least Concern or Near Threatened"),
                        ],
                        help_text="Empty if any is withheld.",
                    ),
                ),
                ("criteria", models.TextField(blank=True)),
                ("beyond_hemisphere", models.BooleanField()),
                ("latitude_span", models.FloatField()),
                ("longitude_span", models.FloatField()),
                ("greatest_distance_km", models.FloatField()),
                ("centroid_longitude", models.FloatField()),
                ("centroid_latitude", models.FloatField()),
                (
                    "drawing",
                    models.JSONField(
                        help_text="Its shape, kept when it is first asked for.", null=True
                    ),
                ),
                (
                    "taxon",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="occurrences.taxon",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("taxon", "public"), name="one_range_each")
                ],
            },
        ),
        migrations.RunSQL([TRIGGERS], "DROP FUNCTION mark_ranges_due CASCADE"),
    ]
