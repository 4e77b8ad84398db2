"""Files that a killed process had stored for a row that it never committed."""

import logging
import re
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from jobs.files import discard, names_in_rows, storage, stored_names
from jobs.models import Job

logger = logging.getLogger(__name__)
KEPT_FOR = timedelta(days=3)  # longer than any work takes to commit
MOST_ORPHANS = 500
# Only kinds whose every folder `names_in_rows` or a job knows. A scenario names its files in JSON.
KINDS = "analyses|comparisons|layers|photos|taxa|threat-models|uploads|versions|world-layers"
FOLDER = re.compile(rf"(({KINDS})/|health-)[0-9a-f]{{32}}")


def database_in_use_since() -> datetime:
    """Return when this data folder last changed from one database to another, noting a change."""
    marker = settings.HOME / "database_in_use"
    address = " ".join(str(connection.settings_dict[part]) for part in ("HOST", "PORT", "NAME"))
    if not marker.exists() or marker.read_text() != address:
        marker.write_text(address)
    return datetime.fromtimestamp(marker.stat().st_mtime, UTC)


def orphans_delete(kept_for: timedelta = KEPT_FOR) -> list[str]:
    """Delete the folders that no row names, and return them.

    With the wrong database every file would look orphaned. So a file stays if it is older than
    the database or than its use here, and all stay if there are more than crashes could explain.
    """
    uploads = Job.objects.filter(uploads_deleted=False).values_list("uploads", flat=True)
    named = names_in_rows().union(*uploads)
    wanted = {found[0] for name in named if (found := FOLDER.match(name))}
    unnamed = defaultdict(list)
    for name in stored_names():
        if (found := FOLDER.match(name)) and found[0] not in wanted:
            unnamed[found[0]].append(name)
    made = MigrationRecorder.Migration.objects.earliest("applied").applied
    made = max(made, database_in_use_since())
    until, orphans = timezone.now() - kept_for, []
    for folder, names in unnamed.items():
        with suppress(FileNotFoundError):
            if all(made < storage.get_modified_time(name) < until for name in names):
                orphans.append(folder)
    if len(orphans) > MOST_ORPHANS:
        logger.error("No row names %s stored folders. Is this the right database?", len(orphans))
        return []
    for folder in orphans:
        logger.info("Deleting %s, which no row names", folder)
        discard(unnamed[folder])
    return orphans
