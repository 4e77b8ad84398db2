#!/usr/bin/env python3
"""Run a Fieldfare command from a checkout, installing the pinned dependencies first if needed."""

import fcntl
import hashlib
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

CHECKOUT = Path(__file__).resolve().parent
REQUIREMENTS = CHECKOUT / "requirements.txt"
VENV = CHECKOUT / ".venv"
PYTHON = VENV / "bin" / "python"
STAMP = VENV / "requirements.sha256"


def is_installed(digest: str) -> bool:
    return PYTHON.exists() and STAMP.exists() and STAMP.read_text() == digest


def install(digest: str) -> None:
    print(f"Installing the Python packages into {VENV}", file=sys.stderr)
    with TemporaryDirectory() as tools:
        python = Path(tools) / "bin" / "python"
        # Agencies' proxies sign with a certificate that only the system's store holds.
        uv = [python, "-m", "uv", "--quiet", "--system-certs"]
        steps: list[list[Any]] = [
            [sys.executable, "-m", "venv", tools],
            [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv"],
            # uv finds the Python that .python-version names, or else downloads it.
            [*uv, "venv", "--allow-existing", VENV],
            [*uv, "pip", "install", "--python", PYTHON, "-r", REQUIREMENTS],
        ]
        if sys.dont_write_bytecode:  # every command would compile the packages again
            steps[-1].append("--compile-bytecode")
        for step in steps:
            if subprocess.run(step, cwd=CHECKOUT, stdout=sys.stderr).returncode:
                sys.exit("The Python packages could not be installed; the cause is printed above.")
    STAMP.write_text(digest)


def main() -> None:
    with REQUIREMENTS.open("rb") as requirements:
        fcntl.flock(requirements, fcntl.LOCK_EX)  # two first runs must not install at once
        digest = hashlib.sha256(requirements.read()).hexdigest()
        if not is_installed(digest):
            install(digest)
    if Path(sys.prefix).resolve() != VENV.resolve():
        os.execv(PYTHON, [str(PYTHON), str(CHECKOUT / "manage.py"), *sys.argv[1:]])

    from config.cli import main as run

    run()


if __name__ == "__main__":
    main()
