"""A marker file and a loopback server that notice when anything reads them."""

import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


class Tripwire(HTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), BaseHTTPRequestHandler)
        self.url, self.folder, self.calls = f"http://127.0.0.1:{self.server_port}", folder, 0

    def verify_request(self, request, address):
        self.calls += 1
        return True

    def arm(self):
        """Date the last read of each marker to 1970. The system moves it on at the next."""
        self.calls = 0
        for marker in self.folder.iterdir():
            os.utime(marker, (0, marker.stat().st_mtime))

    def touched(self):
        read = [marker.name for marker in self.folder.iterdir() if marker.stat().st_atime]
        return read + ["the server"] * self.calls


@pytest.fixture
def tripwire(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("GDAL_HTTP_TIMEOUT", "2")
    (tmp_path / "markers").mkdir()
    with Tripwire(tmp_path / "markers") as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
