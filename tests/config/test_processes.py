"""The commands as real processes, each site with its own embedded database."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest
from django.conf import settings

FIELDFARE = [sys.executable, "-m", "config"]


@pytest.fixture
def start(tmp_path):
    """Start commands on a site whose folder has a space in its name, with a stray PROJ_LIB."""
    environment = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    environment |= {"FIELDFARE_HOME": str(tmp_path / "my site"), "PROJ_LIB": str(tmp_path)}
    processes = []

    def start_command(*arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        line = [*FIELDFARE, *map(str, arguments)]
        processes.append(subprocess.Popen(line, env=environment, cwd=settings.BASE_DIR, **pipes))
        return processes[-1]

    yield start_command
    for process in processes:
        process.terminate()
        process.communicate()
    start_command("stop").communicate()


def result(process):
    output, errors = process.communicate()
    assert process.returncode == 0, errors
    return json.loads(output)


def test_two_first_commands_share_one_new_site(start, tmp_path):
    both = [start("add_user", f"{n}@example.org", "--role", "expert", "--json") for n in "ab"]
    assert [result(process)["role"] for process in both] == ["expert", "expert"]
    assert (tmp_path / "my site" / "secret_key").stat().st_mode & 0o077 == 0

    refused = start("validate", "nowhere", "--json")
    output, errors = refused.communicate()
    assert (refused.returncode, output) == (1, "")
    assert errors == "Error: There is no study area named nowhere. Add one with add_area.\n"

    assert result(start("stop", "--json"))["stopped"] == [str(tmp_path / "my site")]
    assert result(start("stop", "--json"))["stopped"] == []


def test_a_file_command_starts_no_database(start, tmp_path, scenario):
    options = ["--taxon", scenario.good, "--threshold", 0, "--json"]
    assert result(start("check_map", scenario.layers[0], scenario.records, *options))["reports"]
    assert not (tmp_path / "my site").exists()


def test_a_busy_port_is_named(start):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in start("serve", "--port", port).communicate()[1]


def test_the_demo_runs_the_loop_then_serves_it_with_a_worker(start, tmp_path, scenario):
    first = result(start("demo", "--no-serve", "--json"))
    verdicts = {report["taxon"]: report["verdict"] for report in first["taxa"]}
    assert (verdicts[scenario.good], verdicts[scenario.failing]) == ("supported", "below_target")
    assert not (tmp_path / "my site" / "database").exists()

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    site, demo = f"http://127.0.0.1:{port}", start("demo", "--port", port, "--json")
    assert json.loads(demo.stdout.readline()) == first
    password = next(line for line in demo.stderr if "manager@" in line).split()[-1]
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def get(path):
        return browser.open(site + path, timeout=60).read().decode()

    def post(path, form_page, **fields):
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', get(form_page))[1]
        return browser.open(
            site + path, urlencode({**fields, "csrfmiddlewaretoken": token}).encode()
        )

    assert "simulated" in get("/")
    assert "--paper" in get("/static/css/site.css")
    post("/accounts/login/", "/accounts/login/", login="manager@example.org", password=password)
    job = post("/manage/areas/1/retrain/", "/manage/areas/1/train/").url.removeprefix(
        site + "/manage"
    )
    deadline = time.monotonic() + 180
    while (state := json.loads(get(f"/api{job}"))["state"]) in ("waiting", "running"):
        assert time.monotonic() < deadline
        time.sleep(0.3)
    assert state == "done"

    demo.terminate()
    assert demo.wait(30) == 0
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))
