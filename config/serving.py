"""The web server and the job worker, run and stopped together."""

import os
import signal
import socket
import sys
import time
from contextlib import suppress

from django.conf import settings
from django.db import connection

from config.scratch import scratch_folder
from config.supervising import Child, database_revive
from fieldfare.errors import InputError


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
    """Serve until interrupted, or until `stop`. Whatever dies meanwhile is started again."""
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
    children = [Child("The web server", [*python, *web], environment, [listener.fileno()])]
    if with_worker:
        children.append(Child("The worker", [*python, "config", "worker"], environment))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print(f"Serving at {settings.SITE_URL} (Ctrl+C stops it)", file=sys.stderr)
    database = settings.EMBEDDED_SERVER
    with scratch_folder(settings.HOME), suppress(KeyboardInterrupt):
        try:
            while not (database and database.stop_marker.exists()):
                if not database or database_revive(database):
                    for child in children:
                        child.keep_running()
                time.sleep(1)
        finally:
            for child in children:
                child.ask_to_stop()
            for child in children:
                child.end()
