"""A served site on a small file system of its own, and the ways to break it."""

import errno
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx2
import psutil
import psycopg
from django.conf import settings
from django.db import Error, connection

DISK_MB = 400
PATIENCE_SECONDS = 300


def wait_for[T](what: str, look: Callable[[], T]) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            if found := look():
                return found
        except Error, httpx2.TransportError:
            connection.close()
        time.sleep(0.2)
    raise TimeoutError(f"Gave up waiting for {what}")


@contextmanager
def small_disk(folder: Path) -> Iterator[None]:
    options = f"size={DISK_MB}m,mode=700"
    subprocess.run(["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


class Site:
    def __init__(self, port: int, token: str, log: Path) -> None:
        with socket.create_server(("127.0.0.1", port)) as probe:
            self.port = probe.getsockname()[1]
        self.log = log
        self.client = httpx2.Client(
            base_url=f"http://127.0.0.1:{self.port}",
            headers={"Authorization": f"Bearer {token}", "Connection": "close"},
            timeout=PATIENCE_SECONDS,
            trust_env=False,
        )
        self.start()

    def start(self) -> None:
        command = [sys.executable, "-m", "config", "serve", "--port", str(self.port)]
        with self.log.open("a") as log:
            self.serve = psutil.Popen(command, stdout=log, stderr=log, cwd=settings.BASE_DIR)

    def stop(self) -> None:
        self.serve.terminate()
        self.serve.wait(60)

    def wait_until_well(self) -> None:
        wait_for("the site", lambda: self.client.get("/health/").is_success)
        wait_for("the site", lambda: self.client.get("/api/jobs/").is_success)

    @contextmanager
    def holding(self, table: str) -> Iterator[Callable[[], Any]]:
        """Stop all writes to a table. What it yields waits until some work has got that far."""
        given = settings.EMBEDDED_SERVER.django_settings()
        holder = psycopg.connect(host=given["HOST"], user=given["USER"], dbname=given["NAME"])

        def is_blocked() -> bool:
            waiting = "SELECT FROM pg_locks WHERE NOT granted AND relation = %s::regclass"
            return bool(holder.execute(waiting, [table]).rowcount)

        try:
            holder.execute(f"LOCK {table} IN SHARE MODE")
            yield lambda: wait_for(f"a write to {table}", is_blocked)
        finally:
            holder.close()

    @contextmanager
    def kill_web(self) -> Iterator[None]:
        _kill(self._child("gunicorn"))
        yield

    @contextmanager
    def kill_worker(self) -> Iterator[None]:
        _kill(self._child("worker"))
        yield

    @contextmanager
    def kill_database(self) -> Iterator[None]:
        pid_file = settings.EMBEDDED_SERVER.data / "postmaster.pid"
        _kill(psutil.Process(int(pid_file.read_text().split()[0])))
        connection.close()
        yield

    @contextmanager
    def kill_serve(self) -> Iterator[None]:
        """Kill only the parent, which must take its children along, and start it again."""
        children = self.serve.children(recursive=True)
        self.serve.kill()
        self.serve.wait()
        wait_for("its children to end", lambda: not any(map(_lives, children)))
        self.start()
        yield

    @contextmanager
    def fill_disk(self) -> Iterator[None]:
        if not settings.HOME.is_mount():
            raise RuntimeError("Only a file system of the script's own may be filled.")
        filler = settings.HOME / "filler"
        try:
            with filler.open("wb", buffering=0) as file:
                try:
                    while True:
                        file.write(bytes(2**20))
                except OSError as error:
                    if error.errno != errno.ENOSPC:
                        raise
            yield
        finally:
            os.truncate(filler, 0)

    def _child(self, word: str) -> psutil.Process:
        def find() -> psutil.Process | None:
            with suppress(psutil.Error):
                return next((c for c in self.serve.children() if word in c.cmdline()), None)
            return None

        return wait_for(word, find)


def _lives(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _kill(parent: psutil.Process) -> None:
    family = [parent, *parent.children(recursive=True)]
    for stop in (psutil.Process.suspend, psutil.Process.kill):  # so that none sees another die
        for process in family:
            with suppress(psutil.NoSuchProcess):
                stop(process)
    wait_for("the kill", lambda: not any(map(_lives, family)))
