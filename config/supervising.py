"""Starting again whatever dies while the site is served."""

import fcntl
import logging
import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from tempfile import TemporaryDirectory

import psycopg
from psycopg.pq import Ping

from config.database.server import EmbeddedServer
from fieldfare.errors import FieldfareError

logger = logging.getLogger(__name__)
SECONDS_TO_STOP = 10
SECONDS_BETWEEN_STARTS = 5


@dataclass
class Child:
    name: str
    command: Sequence[str]
    environment: Mapping[str, str]
    descriptors: Sequence[int] = ()
    process: subprocess.Popen[bytes] | None = None
    next_start: float = 0
    held: ExitStack = field(default_factory=ExitStack)

    def keep_running(self) -> None:
        if self.process and self.process.poll() is not None:
            logger.error("%s ended with status %s", self.name, self.process.returncode)
            self.end()
        if not self.process and time.monotonic() >= self.next_start:
            self.next_start = time.monotonic() + SECONDS_BETWEEN_STARTS
            try:
                self._start()
            except OSError as error:
                logger.error("%s could not be started: %s", self.name, error)
                self.end()

    def ask_to_stop(self) -> None:
        if self.process:
            self.process.terminate()

    def end(self) -> None:
        if self.process:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(SECONDS_TO_STOP)
            self.process.kill()
            self.process = None
        self.held.close()

    def _start(self) -> None:
        scratch = self.held.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        lifeline, our_end = os.pipe()
        self.held.callback(os.close, our_end)
        with os.fdopen(lifeline) as stdin:
            environment = {**self.environment, "TMPDIR": scratch}
            self.process = subprocess.Popen(
                self.command,
                env=environment,
                stdin=stdin,
                pass_fds=self.descriptors,
                process_group=0,
            )
            # If we are killed the pipe closes, and SIGIO ends the group, which frees the port.
            fcntl.fcntl(stdin, fcntl.F_SETOWN, -self.process.pid)
            fcntl.fcntl(stdin, fcntl.F_SETFL, os.O_ASYNC)


def database_revive(server: EmbeddedServer) -> bool:
    """Start the embedded database if it has died, and return whether it is up."""
    state = server.ping()
    if state == Ping.NO_RESPONSE and not server.stop_marker.exists():
        logger.error("The database has stopped, and is being started again")
        try:
            server.start()
        except (FieldfareError, OSError, psycopg.Error) as error:
            logger.error("%s", error)
            time.sleep(SECONDS_BETWEEN_STARTS)
    return state == Ping.OK
