"""The data folder, which holds everything that a site stores."""

import os
import secrets
from pathlib import Path

import platformdirs
from filelock import FileLock

from fieldfare.errors import InputError

SIMULATED_MARKER = "simulated"
SECRET_KEY_FILE = "secret_key"


def home_path() -> Path:
    named = os.environ.get("FIELDFARE_HOME")
    return Path(named or platformdirs.user_data_dir("fieldfare")).expanduser().resolve()


def open_home() -> Path:
    """Return the data folder, making it readable by its owner alone if it is new."""
    home = home_path()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"The data folder {home} cannot be made: {error.strerror}.") from error
    if not os.access(home, os.W_OK):
        raise InputError(f"The data folder {home} is not writable. Set FIELDFARE_HOME to another.")
    return home


def secret_key(home: Path) -> str:
    path = home / SECRET_KEY_FILE
    with FileLock(home / "secret_key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
