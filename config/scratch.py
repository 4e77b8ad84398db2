"""Temporary files, kept where the next process can clear them if this one is killed."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def scratch_folder(home: Path) -> Iterator[Path]:
    """Send this process's temporary files to a folder of its own, locked while it lives."""
    root = home / "scratch"
    root.mkdir(mode=0o700, exist_ok=True)
    with FileLock(home / "scratch.lock"):
        for other in root.iterdir():
            with suppress(Timeout, OSError), FileLock(other / "lock", blocking=False):
                shutil.rmtree(other)
        own = Path(tempfile.mkdtemp(dir=root))
        (lock := FileLock(own / "lock")).acquire()
    before, tempfile.tempdir = tempfile.tempdir, str(own)
    try:
        yield own
    finally:
        tempfile.tempdir = before
        with FileLock(home / "scratch.lock"):
            shutil.rmtree(own, ignore_errors=True)
            lock.release()
