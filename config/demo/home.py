"""The demo's data folder, kept apart from the real site's."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock

from config.database.server import EmbeddedServer
from config.home import SIMULATED_MARKER, open_home
from config.storage import BUCKET_SETTING
from fieldfare.errors import InputError

DEMO_FOLDER = "demo"
READY_MARKER = "ready"


@contextmanager
def enter_demo_home() -> Iterator[bool]:
    """Point this process at the demo's site, and yield whether it still has to be filled."""
    parent = open_home()
    home = parent / DEMO_FOLDER
    os.environ.pop("DATABASE_URL", None)
    os.environ.pop(BUCKET_SETTING, None)
    os.environ["FIELDFARE_HOME"] = str(home)
    with FileLock(parent / "demo.lock"):
        is_new = not (home / READY_MARKER).exists()
        if (home / SIMULATED_MARKER).exists():
            if is_new:  # an interrupted first run
                EmbeddedServer(home).stop()
                shutil.rmtree(home)
        elif home.exists() and any(home.iterdir()):
            raise InputError(f"{home} holds something other than the demo. Move it away first.")
        (open_home() / SIMULATED_MARKER).touch()
        yield is_new
        (home / READY_MARKER).touch()
