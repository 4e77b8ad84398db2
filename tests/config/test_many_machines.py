"""Processes with data folders of their own, which share only PostGIS and a bucket."""

import io
import os
import subprocess
import sys
from contextlib import ExitStack

import environ
import httpx2
import psycopg
import pytest
import rasterio
from django.conf import settings
from PIL import Image
from rasterio.warp import transform

from config.database.server import ROLE
from config.storage import file_storage
from fieldfare.errors import FieldfareError
from jobs.storage.bucket import BucketStorage
from jobs.storage.copies import copies_release
from tests.support.bucket import PUBLIC, free_ports, wait_until

SIGN_IN = """
from django.test import Client
from accounts.services import user_add
from accounts.tokens import token_create
for role in ("manager", "volunteer"):
    (client := Client()).force_login(user := user_add(email=f"{role}@example.org", role=role))
    print(token_create(user=user, name="test"), client.session.session_key)
"""


def storage_for(variables, home):
    env = environ.Env()
    env.ENVIRON = variables
    return BucketStorage(**file_storage(env, home)["OPTIONS"])


@pytest.mark.parametrize("name", ["S3_ENDPOINT", "S3_ACCESS_KEY", "S3_SECRET_KEY", "SECRET_KEY"])
def test_nothing_about_a_bucket_is_guessed(s3_settings, tmp_path, name):
    with pytest.raises(ValueError, match=f"needs FIELDFARE_{name} too"):
        storage_for(s3_settings | {f"FIELDFARE_{name}": ""}, tmp_path)


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"FIELDFARE_S3_BUCKET": PUBLIC}, FieldfareError, "Anyone can read"),
        ({"FIELDFARE_S3_SECRET_KEY": "wrong"}, OSError, "bucket private cannot be used"),
    ],
)
def test_an_unfit_bucket_is_refused(s3_settings, tmp_path, change, error, message):
    with pytest.raises(error, match=message):
        storage_for(s3_settings | change, tmp_path).require_private()


def test_a_bucket_behaves_as_a_folder_does(s3_settings, tmp_path):
    storage = storage_for(s3_settings | {"FIELDFARE_S3_PREFIX": "one"}, tmp_path)
    names = ["model/Ékes + 1.json", "model/map.tif"]
    for name in names:
        storage.put(name, io.BytesIO(b"old"))
    storage.put(names[0], io.BytesIO(b"new"))
    assert sorted(storage.names()) == sorted(names)
    assert not list(storage_for(s3_settings | {"FIELDFARE_S3_PREFIX": "on"}, tmp_path).names())

    storage.folder_path("model", rasters=False)
    copies_release()
    model, raster = map(storage.copies.place, names)
    assert (model.read_bytes(), raster.exists()) == (b"new", False)
    storage.delete(names[0])
    assert not model.exists()
    with pytest.raises(FileNotFoundError):
        storage.open(names[0])


@pytest.fixture
def machines(s3_settings, tmp_path):
    """Start a command on a named machine, of the first site or of another."""
    server = settings.EMBEDDED_SERVER
    if not server:
        pytest.skip("This test makes its databases in the embedded server")
    server.start()
    with psycopg.connect(f"host={server.socket_folder} user={ROLE} dbname=postgres") as admin:
        admin.autocommit = True
        for site in ("first", "restored"):
            admin.execute(f"CREATE DATABASE {site}")

    def start(machine, *arguments, site="first"):
        variables = s3_settings | {
            "FIELDFARE_HOME": str(tmp_path / machine),
            "FIELDFARE_S3_PREFIX": site,
            "WEB_CONCURRENCY": "1",
            "DATABASE_URL": f"postgres://{ROLE}@/{server.socket_folder}/{site}",
        }
        process = subprocess.Popen(
            [sys.executable, "-m", "config", *map(str, arguments)],
            env=os.environ | variables,
            cwd=settings.BASE_DIR,
            stdout=subprocess.PIPE,
            text=True,
        )
        processes.callback(process.communicate)
        processes.callback(process.terminate)
        return process

    with ExitStack() as processes:
        yield start


def finished(process):
    output = process.communicate(timeout=300)[0]
    assert process.returncode == 0
    return output


class Visit:
    def __init__(self, port, token, session):
        headers = {"Authorization": f"Bearer {token}", "Cookie": f"fieldfare={session}"}
        headers["Connection"] = "close"  # or a server that is stopping would wait for it
        self.http = httpx2.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=120)

    def get(self, url):
        return self._fine(self.http.get(url))

    def post(self, url, **sent):
        return self._fine(self.http.post(url, **sent)).json()

    def job(self, url, **sent):
        self.wait_for(self.post(url, **sent)["id"])

    def wait_for(self, job):
        def state():
            return self.get(f"/api/jobs/{job}/").json()

        wait_until(lambda: state()["state"] not in ("waiting", "running"), seconds=300)
        assert state()["state"] == "done", state()

    def _fine(self, reply):
        assert reply.is_success, reply.text
        return reply


def served(machines, machine, people, **site):
    (port,) = free_ports(1)
    machines(machine, "serve", "--no-worker", "--port", port, **site)
    manager, volunteer = (Visit(port, *person.split()) for person in people)

    def answers():
        try:
            return manager.get("/api/areas/")
        except httpx2.ConnectError:
            return None

    wait_until(answers)
    return manager, volunteer


def upload(path):
    return path.name, path.read_bytes()


def test_the_loop_runs_across_machines_and_survives_a_restore(machines, scenario, tmp_path):
    people = finished(machines("admin", "django", "shell", "-v0", "-c", SIGN_IN)).splitlines()
    machines("worker", "worker")
    manager, volunteer = served(machines, "web", people)

    area = {"name": "Island", "cell_size": int(scenario.cell_size)}
    manager.job("/api/areas/", data=area, files={"boundary": upload(scenario.boundary)})
    rasters = [("rasters", upload(path)) for path in scenario.layers[:3]]
    manager.job("/api/layers/", data={"area": 1}, files=rasters)
    draft = manager.post("/api/import-drafts/", files={"file": upload(scenario.records)})
    draft = f"/api/import-drafts/{draft['id']}/"
    wait_until(lambda: manager.get(draft).json()["is_ready"])
    assert "row,reason" in manager.get(f"{draft}skipped/").text
    manager.job(f"{draft}import/")

    taxa = manager.get("/api/taxa/").json()["results"]
    taxon = next(each["id"] for each in taxa if each["name"] == scenario.good)
    quick = {"folds": 2, "spatial_folds": 2, "recipe": "paper"}
    training = {"area": 1, "taxa": [taxon], "until": str(scenario.cutoff), "settings": quick}
    manager.job("/api/versions/train/", json=training)
    manager.job("/api/versions/1/layer-sets/", json={"sets": [[scenario.layers[0].stem]]})
    assert manager.get("/api/versions/1/layer-sets/").json()["rows"]

    suitable = manager.get("/versions/1/suitable.tif").content
    with rasterio.open(io.BytesIO(suitable)) as raster:
        rows, columns = (raster.read(1) == 1).nonzero()
        x, y = raster.xy(rows[len(rows) // 2], columns[len(rows) // 2])
        (longitude,), (latitude,) = transform(raster.crs, "EPSG:4326", [x], [y])
    tile = volunteer.get("/habitat/1/3/3/2.png").content
    assert Image.open(io.BytesIO(tile)).size == (256, 256)

    def scored():
        figures = manager.get("/api/versions/1/accuracy/").json()
        return figures["reports"] + sum(figures["excluded"].values())

    Image.new("RGB", (600, 400), "green").save(photo := tmp_path / "photo.jpg")
    sighting = {"taxon": taxon, "longitude": longitude, "latitude": latitude, "day": "2026-06-01"}
    report = volunteer.post("/api/reports/", data=sighting, files={"photos": upload(photo)})
    hits, before = manager.get("/api/versions/1/accuracy/").json()["hits"], scored()
    manager.post(
        "/api/reviews/", json={"report": report["id"], "revision": 1, "decision": "verified"}
    )
    assert (manager.get("/api/versions/1/accuracy/").json()["hits"], scored()) == (hits + 1, before)
    picture = volunteer.get("/photos/1.jpg").content

    finished(machines("admin", "backup", backup := tmp_path / "site.zip"))
    finished(machines("new admin", "restore", backup, site="restored"))
    manager, volunteer = served(machines, "new web", people, site="restored")
    assert volunteer.get("/photos/1.jpg").content == picture
    assert volunteer.get("/habitat/1/3/3/2.png").content == tile
    assert manager.get("/api/versions/1/layer-sets/").json()["rows"]
    assert not list(tmp_path.glob("*/files"))
