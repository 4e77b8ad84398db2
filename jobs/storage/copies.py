"""This machine's copies of a bucket's files. Names are never reused, so no copy goes stale."""

import fcntl
import hashlib
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any

from django.core.signals import request_finished
from django.dispatch import receiver
from filelock import FileLock

SECONDS_KEPT_UNUSED = 7 * 24 * 3600

# A request or job may open a path again hours later. So its thread lists the names that it was
# given in a lease: a file that stays locked until the work ends or the process dies.
_thread = threading.local()


@receiver(request_finished)
def copies_release(**signal: Any) -> None:
    """Let go of the copies that this thread has used."""
    if lease := vars(_thread).pop("lease", None):
        lease.close()


@dataclass(frozen=True)
class Copies:
    """Past `most_bytes`, the copies that nothing is using go, least recently used first."""

    root: Path
    most_bytes: int

    def place(self, name: str) -> Path:
        return self._folder("files") / name

    def get(self, name: str, download: Callable[[IO[bytes]], None]) -> Path:
        """Return the copy's path. It does not exist if `download` raises FileNotFoundError."""
        path = self.place(name)
        with FileLock(self.root / "lock"):
            self._lease(name)
        if not path.exists():
            turn = hashlib.sha256(name.encode()).hexdigest()[:2]
            with FileLock(self._folder("turns") / turn):  # a map's tiles all ask at once
                if not path.exists():
                    self._fetch(path, download)
        with suppress(FileNotFoundError):
            os.utime(path)
        return path

    def remove(self, name: str) -> None:
        path = self.place(name)
        path.unlink(missing_ok=True)
        with suppress(OSError):
            path.parent.rmdir()

    def _folder(self, name: str) -> Path:
        self.root.mkdir(mode=0o700, exist_ok=True)
        (folder := self.root / name).mkdir(exist_ok=True)
        return folder

    def _held_file(self, folder: str) -> Any:
        file = NamedTemporaryFile(dir=self._folder(folder))  # noqa: SIM115
        fcntl.flock(file, fcntl.LOCK_EX)
        return file

    def _lease(self, name: str) -> None:
        if not hasattr(_thread, "lease"):
            _thread.lease = self._held_file("leases")
        _thread.lease.write(name.encode() + b"\0")
        _thread.lease.flush()

    def _fetch(self, path: Path, download: Callable[[IO[bytes]], None]) -> None:
        with FileLock(self.root / "lock"):
            draft = self._held_file("drafts")
        with draft, suppress(FileNotFoundError):
            download(draft)
            draft.flush()
            with FileLock(self.root / "lock"):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.hardlink_to(draft.name)
                self._make_room()

    def _still_held(self, folder: str) -> list[Path]:
        """Return the files that a living process holds, and delete those that a dead one left."""
        held = []
        for path in self._folder(folder).iterdir():
            with suppress(FileNotFoundError), path.open("rb") as file:
                try:
                    fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                    path.unlink()
                except BlockingIOError:
                    held.append(path)
        return held

    def _make_room(self) -> None:
        self._still_held("drafts")
        in_use, files, copies = set(), self._folder("files"), []
        for lease in self._still_held("leases"):
            with suppress(FileNotFoundError):
                in_use.update(lease.read_text("utf-8").split("\0"))
        for folder, _, names in files.walk():
            for path in (folder / name for name in names):
                with suppress(FileNotFoundError):
                    status = path.stat()
                    copies.append((status.st_mtime, status.st_size, str(path.relative_to(files))))
        excess = sum(size for _, size, _ in copies) - self.most_bytes
        for used_at, size, name in sorted(copies):
            if name not in in_use and (excess > 0 or used_at < time.time() - SECONDS_KEPT_UNUSED):
                self.remove(name)
                excess -= size
