"""A real S3 server on loopback: SeaweedFS, which `.ci/run` installs from conda-forge."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack

import pytest

KEY, SECRET = "test-key", "test-secret"
PRIVATE, PUBLIC = "private", "public"
IDENTITIES = [
    {
        "name": "site",
        "credentials": [{"accessKey": KEY, "secretKey": SECRET}],
        "actions": ["Admin"],
    },
    {"name": "anonymous", "actions": [f"Read:{PUBLIC}"]},
]
# No client may look anywhere but at this server, for credentials or anything else.
ISOLATED = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "no_proxy": "127.0.0.1",
}


def free_ports(count):
    with ExitStack() as held:
        servers = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return result


def _start(folder):
    parts = ("s3", "master", "volume", "filer")
    options = [f"-{part}.port{kind}" for part in parts for kind in ("", ".grpc")]
    ports = free_ports(len(options))
    (folder / "s3.json").write_text(json.dumps({"identities": IDENTITIES}))
    line = [
        *("weed", "server", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"),
        *("-dir=.", "-master.volumeSizeLimitMB=64", "-volume.max=50", "-master.peers=none"),
        *("-s3", "-s3.config=s3.json", "-s3.port.iceberg=0"),
        *("-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"),
        *(f"{option}={port}" for option, port in zip(options, ports, strict=True)),
    ]
    with (folder / "log").open("w") as log:
        return subprocess.Popen(line, cwd=folder, stdout=log, stderr=log), ports[0]


@pytest.fixture(scope="module")
def s3_settings(tmp_path_factory):
    """The environment of a machine that uses the server's private bucket."""
    if not shutil.which("weed"):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("S3 tests need SeaweedFS's weed on the PATH")
    import boto3
    from botocore.config import Config

    server, port = _start(tmp_path_factory.mktemp("s3"))
    endpoint = f"http://127.0.0.1:{port}"

    def listens():
        assert server.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        with pytest.MonkeyPatch.context() as patch:
            for name, value in ISOLATED.items():
                patch.setenv(name, value)
            wait_until(listens)
            client = boto3.Session(KEY, SECRET, region_name="us-east-1").client(
                "s3", endpoint_url=endpoint, config=Config(s3={"addressing_style": "path"})
            )
            for bucket in (PRIVATE, PUBLIC):
                client.create_bucket(Bucket=bucket)
            yield {
                "FIELDFARE_S3_ENDPOINT": endpoint,
                "FIELDFARE_S3_BUCKET": PRIVATE,
                "FIELDFARE_S3_ACCESS_KEY": KEY,
                "FIELDFARE_S3_SECRET_KEY": SECRET,
                "FIELDFARE_SECRET_KEY": "a key that the test's machines share",
                "DATABASE_URL": "postgres:///unused",
            }
    finally:
        server.kill()
        server.wait()
