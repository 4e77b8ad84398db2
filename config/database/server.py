"""One PostgreSQL server for each data folder, reached through a private Unix socket."""

import hashlib
import os
import pwd
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psycopg
from filelock import FileLock
from psycopg.pq import PGconn, Ping

from config.database.programs import programs_folder
from fieldfare.errors import FieldfareError

ROLE = "fieldfare"
DATABASE = "fieldfare"
LOG = "server.log"
TUNING = (
    "-c shared_buffers=256MB -c work_mem=32MB -c max_wal_size=4GB -c jit=off "
    # The query of a process that was killed ends, and frees its locks.
    "-c client_connection_check_interval=1s"
)
SECONDS_TO_RECOVER = 600


@dataclass(frozen=True)
class EmbeddedServer:
    home: Path

    @property
    def data(self) -> Path:
        return self.home / "database"

    @property
    def socket_folder(self) -> Path:
        # A socket's path holds 107 bytes, so it cannot lie in the data folder. The inode tells
        # a folder from a deleted one of the same name, whose server may still be running.
        identity = f"{self.home}:{self.home.stat().st_ino}"
        return Path("/tmp") / f"fieldfare-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"

    @property
    def stop_marker(self) -> Path:
        """Exists after `stop`, which tells that from a crash."""
        return self.home / "database.stopped"

    def django_settings(self) -> dict[str, Any]:
        return {"NAME": DATABASE, "USER": ROLE, "HOST": str(self.socket_folder), "PORT": 5432}

    def start(self) -> None:
        """Make and start the server and its database, as far as that is still needed."""
        with FileLock(self.home / "database.lock"):
            self._claim(self.socket_folder)
            if not self.data.exists():
                self._initialise()
            self.stop_marker.unlink(missing_ok=True)
            if not self._answers_once_recovered():
                self._launch()
            with self._connect() as connection:
                query = "SELECT 1 FROM pg_database WHERE datname = %s"
                if not connection.execute(query, [DATABASE]).fetchone():
                    connection.execute(f"CREATE DATABASE {DATABASE}")

    def stop(self) -> bool:
        """Stop the server, and return whether it was running."""
        if not (self.data / "postmaster.pid").exists():
            return False
        with FileLock(self.home / "database.lock"):
            self.stop_marker.touch()
            if self.ping() == Ping.NO_RESPONSE:
                return False  # the process number in the file may be another program's by now
            self._run(self.data, "pg_ctl", "stop", "--mode=fast")
            shutil.rmtree(self.socket_folder, ignore_errors=True)
        return True

    def ping(self) -> int:
        return PGconn.ping(f"{self._address} connect_timeout=10".encode())

    def _answers_once_recovered(self) -> bool:
        deadline = time.monotonic() + SECONDS_TO_RECOVER
        while (state := self.ping()) == Ping.REJECT and time.monotonic() < deadline:
            time.sleep(0.2)
        return state == Ping.OK

    @property
    def _address(self) -> str:
        return f"host={self.socket_folder} port=5432 user={ROLE} dbname=postgres"

    def _connect(self) -> psycopg.Connection:
        return psycopg.connect(self._address, autocommit=True)

    def _initialise(self) -> None:
        unfinished = self.home / "database.new"
        shutil.rmtree(unfinished, ignore_errors=True)
        self._claim(unfinished)
        self._run(
            unfinished,
            *("initdb", f"--username={ROLE}", "--auth=trust", "--encoding=UTF8", "--locale=C"),
            *("--locale-provider=builtin", "--builtin-locale=C.UTF-8"),
        )
        unfinished.rename(self.data)

    def _launch(self) -> None:
        if os.geteuid() == 0 and self.data.stat().st_uid == 0:  # root has copied the folder
            for path in (self.data, *self.data.rglob("*")):
                os.chown(path, _owner().pw_uid, _owner().pw_gid, follow_symlinks=False)
        self.data.chmod(0o700)
        options = f"-c listen_addresses='' -p 5432 -k {self.socket_folder} {TUNING}"
        patience = f"--timeout={SECONDS_TO_RECOVER}"
        self._run(self.data, "pg_ctl", "start", patience, f"--log={LOG}", "-o", options)

    def _claim(self, folder: Path) -> None:
        """Make a folder that only the server's user can enter, or check an existing one."""
        owner = _owner().pw_uid if os.geteuid() == 0 else os.geteuid()
        if not os.path.lexists(folder):
            folder.mkdir(mode=0o700)
            os.chown(folder, owner, -1)
        status = folder.lstat()
        if status.st_uid != owner or status.st_mode & 0o077:
            raise FieldfareError(
                f"{folder} belongs to another user or is open to others. "
                "Run the command as the user who made this site."
            )

    def _run(self, data: Path, program: str, *arguments: str) -> None:
        identity: dict[str, Any] = {}
        location = str(data)
        if os.geteuid() == 0:
            identity = {"user": _owner().pw_uid, "group": _owner().pw_gid, "extra_groups": []}
            # The folder is entered as root, so the server needs no right to those above it.
            location = "/proc/self/cwd"
        programs = programs_folder()
        environment = {
            "PATH": os.defpath,
            "LC_ALL": "C",
            "PGDATA": location,
            "PROJ_DATA": str(programs.parent / "share" / "proj"),
        }
        done = subprocess.run(
            [programs / program, *arguments],
            cwd=data,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            **identity,
        )
        if done.returncode:
            raise FieldfareError(f"{program} failed: {done.stderr.strip()} See {data / LOG}.")


def _owner() -> pwd.struct_passwd:
    """Return who runs the server in place of root, as whom PostgreSQL refuses to run."""
    return pwd.getpwnam("nobody")
