"""Makes the demo's site with a million reports: `python -m benchmarks.large_site FOLDER`."""

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from config.home import SIMULATED_MARKER, open_home
from config.startup import open_site
from fieldfare.errors import InputError
from fieldfare.progress import silent

VOLUNTEERS = 200

# Copies of the site's records, each moved by up to 2 km and ten years. A twentieth are obscured,
# a tenth await review, and a tenth belong to the site's volunteers.
MULTIPLY = """
    INSERT INTO occurrences_observation
        (taxon_id, point, first_day, last_day, vouched, private, observer_id, source, source_id)
    SELECT taxon_id, ST_Translate(point, random() * 0.04 - 0.02, random() * 0.04 - 0.02),
        first_day - 365 * (n %% 10), last_day - 365 * (n %% 10), random() < 0.9, random() < 0.05,
        (%(volunteers)s::bigint[])[(random() * 10 * %(count)s)::int], 'copy', n
    FROM generate_series(%(first)s, %(last)s) n JOIN originals ON position = n %% %(originals)s
    ORDER BY n
"""


@contextmanager
def site_in(folder: Path) -> Iterator[None]:
    """Open the simulated site in a folder, or an empty one, and stop its database afterwards."""
    os.environ.update(FIELDFARE_HOME=str(folder), DATABASE_URL="", FIELDFARE_S3_BUCKET="")
    if any(open_home().iterdir()) and not (folder / SIMULATED_MARKER).exists():
        raise InputError(f"{folder} holds something other than a simulated site.")
    (folder / SIMULATED_MARKER).touch()
    from django.conf import settings

    try:
        open_site()
        yield
    finally:
        settings.EMBEDDED_SERVER.stop()


@contextmanager
def scratch_site() -> Iterator[Path]:
    """Open a database of its own, never the site's, and yield a folder for the island."""
    with TemporaryDirectory() as folder, site_in(Path(folder, "home")):
        yield Path(folder, "island")


def grow_to(reports: int) -> None:
    from django.db import connection

    from accounts.models import Role, User

    volunteers = list(User.objects.filter(role=Role.VOLUNTEER).values_list("pk", flat=True))
    with connection.cursor() as cursor:
        cursor.execute(
            "CREATE TEMPORARY TABLE IF NOT EXISTS originals AS"
            " SELECT *, row_number() OVER (ORDER BY md5(id::text)) - 1 AS position"
            " FROM occurrences_observation WHERE source <> 'copy'"
        )
        cursor.execute(
            "SELECT count(*), (SELECT count(*) FROM originals) FROM occurrences_observation"
        )
        stored, originals = cursor.fetchone()
        cursor.execute("SELECT setseed(0)")
        span = {"first": stored + 1, "last": reports, "originals": originals}
        cursor.execute(MULTIPLY, {**span, "volunteers": volunteers, "count": len(volunteers)})
        cursor.execute("VACUUM ANALYZE")


def fill(reports: int) -> None:
    """Bring the open site to this size, with scores, ranges, flags and an audit trail to match."""
    from django.db import connection

    from accounts.audit import Change, Via
    from accounts.models import AuditEntry, Role
    from accounts.services import user_add
    from accounts.terms import terms_agree
    from config.demo import loop
    from models_app.models import ModelVersion
    from occurrences.models import Observation
    from occurrences.ranges.updating import ranges_catch_up
    from occurrences.reviewing.receivers import screen_due
    from validation.scoring import version_score

    if Observation.objects.count() >= reports:
        return
    if not ModelVersion.objects.exists():
        loop.run(silent)
    for number in range(1, VOLUNTEERS):
        terms_agree(user_add(email=f"volunteer{number}@example.org", role=Role.VOLUNTEER))
    AuditEntry.objects.bulk_create(
        AuditEntry(kind=Change.SETTING, via=Via.COMMAND, subject="Simulated", before={}, after={})
        for _ in range(reports // 100)
    )
    grow_to(reports)
    ranges_catch_up()
    screen_due()
    for version in ModelVersion.objects.all():
        version_score(version)
    connection.cursor().execute("VACUUM ANALYZE")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--reports", type=int, default=1_000_000)
    given = parser.parse_args()
    with site_in(given.folder):
        fill(given.reports)


if __name__ == "__main__":
    main()
