import django.contrib.postgres.indexes
from django.conf import settings
from django.db import migrations, models

# Interleaves the bits of a column and a row by a perfect shuffle. Hidden reports sort last.
SHUFFLE = {
    16: 0xFFFF0000,
    8: 0xFF000000FF00,
    4: 0xF000F000F000F0,
    2: 0xC0C0C0C0C0C0C0C,
    1: 0x2222222222222222,
}
SWAPS = "".join(
    f"t := (v # (v >> {shift})) & {mask}; v := v # t # (t << {shift});"
    for shift, mask in SHUFFLE.items()
)
MAP_KEY = f"""
CREATE FUNCTION map_key(hidden bool, longitude float8, latitude float8) RETURNS bigint
LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE COST 5 AS $$
DECLARE
    v bigint := floor((longitude + 180) / 360 * 16777216)::bigint
        | (floor((latitude + 90) / 360 * 16777216)::bigint << 32);
    t bigint;
BEGIN
    {SWAPS}
    RETURN v | (hidden::int::bigint << 52);
END $$;
"""


def finds(table: str, sign: int) -> str:
    return f"""
        SELECT taxon_id, {sign} AS reports, CASE
            WHEN last_day - first_day < 31 AND date_part('month', first_day) = date_part('month', last_day)
            THEN date_part('month', first_day)::int ELSE 0 END AS month
        FROM {table} WHERE status = 'verified' AND finding <> 'not_found' AND taxon_id IS NOT NULL
    """


def add(*changes: str) -> str:
    return f"""
        WITH change AS (
            SELECT taxon_id, month, sum(reports) AS reports FROM ({" UNION ALL ".join(changes)}) rows
            GROUP BY 1, 2 HAVING sum(reports) <> 0
        ), merged AS (
            DELETE FROM monthly_finds WHERE id = ANY(ARRAY(
                SELECT id FROM monthly_finds JOIN change USING (taxon_id, month)
                FOR UPDATE OF monthly_finds SKIP LOCKED
            )) RETURNING taxon_id, month, reports
        )
        INSERT INTO monthly_finds (taxon_id, month, reports)
        SELECT taxon_id, month, sum(reports) FROM (TABLE change UNION ALL TABLE merged) rows
        GROUP BY 1, 2 HAVING sum(reports) <> 0;
    """


ON_REPORTS = "ON occurrences_observation"
COUNT = "FOR EACH STATEMENT EXECUTE FUNCTION count_monthly_finds()"
MONTHLY_FINDS = f"""
CREATE TABLE monthly_finds (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    taxon_id bigint NOT NULL, month int NOT NULL, reports bigint NOT NULL
);
CREATE INDEX ON monthly_finds (taxon_id, month);
{add(finds("occurrences_observation", 1))}
CREATE FUNCTION count_monthly_finds() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    CASE TG_OP
        WHEN 'INSERT' THEN {add(finds("added", 1))}
        WHEN 'DELETE' THEN {add(finds("removed", -1))}
        WHEN 'UPDATE' THEN {add(finds("added", 1), finds("removed", -1))}
        ELSE DELETE FROM monthly_finds;
    END CASE;
    RETURN NULL;
END $$;
CREATE TRIGGER count_added AFTER INSERT {ON_REPORTS} REFERENCING NEW TABLE added {COUNT};
CREATE TRIGGER count_removed AFTER DELETE {ON_REPORTS} REFERENCING OLD TABLE removed {COUNT};
CREATE TRIGGER count_changed AFTER UPDATE {ON_REPORTS} REFERENCING NEW TABLE added OLD TABLE removed {COUNT};
CREATE TRIGGER count_emptied AFTER TRUNCATE {ON_REPORTS} {COUNT};
"""


class Migration(migrations.Migration):
    dependencies = [
        ("occurrences", "0005_taxon_names"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        # A parallel worker takes longer to start and load PostGIS than a page's query takes.
        migrations.RunSQL(
            "ALTER TABLE occurrences_observation SET (parallel_workers = 0)",
            "ALTER TABLE occurrences_observation RESET (parallel_workers)",
        ),
        migrations.RunSQL([MAP_KEY], "DROP FUNCTION map_key"),
        migrations.RunSQL(
            [MONTHLY_FINDS], "DROP FUNCTION count_monthly_finds CASCADE; DROP TABLE monthly_finds"
        ),
        migrations.AddIndex(
            model_name="observation",
            index=models.Index(fields=["last_day", "first_day"], name="observation_by_date"),
        ),
        migrations.AddIndex(
            model_name="observation",
            index=models.Index(
                models.F("status"),
                models.Func(
                    models.F("hidden"),
                    models.Func(
                        models.F("public_point"), function="ST_X", output_field=models.FloatField()
                    ),
                    models.Func(
                        models.F("public_point"), function="ST_Y", output_field=models.FloatField()
                    ),
                    function="map_key",
                    output_field=models.BigIntegerField(),
                ),
                name="observation_on_map",
            ),
        ),
        migrations.AddIndex(
            model_name="observation",
            index=models.Index(
                models.F("taxon"),
                models.F("status"),
                models.Func(
                    models.F("hidden"),
                    models.Func(
                        models.F("public_point"), function="ST_X", output_field=models.FloatField()
                    ),
                    models.Func(
                        models.F("public_point"), function="ST_Y", output_field=models.FloatField()
                    ),
                    function="map_key",
                    output_field=models.BigIntegerField(),
                ),
                name="observation_on_taxon_map",
            ),
        ),
        migrations.AddIndex(
            model_name="observation",
            index=django.contrib.postgres.indexes.GistIndex(
                condition=models.Q(("hidden", True)),
                fields=["public_point"],
                name="observation_by_cell",
            ),
        ),
    ]
