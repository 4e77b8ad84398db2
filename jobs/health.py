"""Whether the site can do its work. Anyone may ask, so no answer names a path or an error."""

import logging
import shutil
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from tempfile import gettempdir

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Max
from django.db.models.functions import Now
from procrastinate.contrib.django.models import ProcrastinateWorker

from jobs.files import delete_now
from jobs.models import Backup, Job

logger = logging.getLogger(__name__)
WORKER_SILENT_AFTER = timedelta(minutes=1)  # it beats every ten seconds
SECONDS_AN_ANSWER_LASTS = 5


@dataclass(frozen=True)
class Health:
    checks: dict[str, bool]
    free_disk_mb: int | None
    last_backup: datetime | None

    @property
    def ok(self) -> bool:
        return all(self.checks.values())


def health_now() -> Health:
    free_mb = _attempt(_free_disk_mb)
    database = _attempt(_database_answers) is True
    checks = {
        "database": database,
        "storage": _attempt(_storage_works) is True,
        "worker": database and _attempt(_worker_beats) is True,
        "disk": free_mb is not None and free_mb >= settings.LEAST_FREE_DISK_MB,
    }
    return Health(checks, free_mb, _attempt(_last_backup) if database else None)


def recent_health() -> Health:
    """Answer a flood of requests with one write to the storage."""
    return _health_in(int(time.monotonic() / SECONDS_AN_ANSWER_LASTS))


@lru_cache(maxsize=1)
def _health_in(period: int) -> Health:
    return health_now()


def _attempt[T](check: Callable[[], T]) -> T | None:
    try:
        return check()
    except Exception as error:  # each storage has errors of its own
        logger.error("Health check %s failed: %s", check.__name__, error)
        return None


def _database_answers() -> bool:
    Job.objects.exists()
    return True


def _storage_works() -> bool:
    name = default_storage.save(f"health-{uuid.uuid4().hex}", ContentFile(b"ok"))
    try:
        with default_storage.open(name) as probe:
            return probe.read() == b"ok"
    finally:
        delete_now([name])


def _worker_beats() -> bool:
    workers = ProcrastinateWorker.objects
    return workers.filter(last_heartbeat__gt=Now() - WORKER_SILENT_AFTER).exists()


def _free_disk_mb() -> int:
    """Return the room where there is less: in the data folder, or where uploads arrive."""
    return min(shutil.disk_usage(folder).free for folder in (settings.HOME, gettempdir())) // 10**6


def _last_backup() -> datetime | None:
    return Backup.objects.aggregate(last=Max("made_at"))["last"]
