"""The web server and the job worker, run and stopped together."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

from django.conf import settings
from django.db import connection

from fieldfare.errors import FieldfareError, InputError

SECONDS_TO_STOP = 10


def listen(host: str, port: int) -> socket.socket:
    """Take the address now, so that a busy port is known before any long work."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {os.strerror(abs(error.errno or 0))}. "
            "Choose another with --port."
        ) from error


def serve(listener: socket.socket, *, with_worker: bool = True) -> None:
    """Serve until interrupted, or until either process ends."""
    from jobs.files import storage
    from portal.site.logo import logo_check

    logo_check()
    storage.require_private()
    connection.close()
    # -P keeps a folder named config in the working directory from standing in for ours.
    python = [sys.executable, "-P", "-m"]
    environment = {**os.environ, "PYTHONPATH": str(settings.BASE_DIR)}
    web = [
        *("gunicorn", "config.wsgi", "--preload", f"--bind=fd://{listener.fileno()}"),
        f"--workers={settings.WEB_PROCESSES}",
        *("--threads=4", "--timeout=300", "--graceful-timeout=5", "--log-level=warning"),
        *("--no-control-socket", f"--chdir={settings.BASE_DIR}"),
    ]
    processes = [subprocess.Popen([*python, *web], env=environment, pass_fds=[listener.fileno()])]
    if with_worker:
        processes.append(subprocess.Popen([*python, "config", "worker"], env=environment))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print(f"Serving at {settings.SITE_URL} (Ctrl+C stops it)", file=sys.stderr)
    try:
        with suppress(KeyboardInterrupt):
            while all(process.poll() is None for process in processes):
                time.sleep(0.5)
            raise FieldfareError("The web server or the worker stopped; the cause is above.")
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(SECONDS_TO_STOP)
            process.kill()
