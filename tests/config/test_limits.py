"""Input just past each real limit of docs/limits.md, by every way in."""

import gzip
import json
import resource
import struct
import subprocess
import sys
import zlib
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile

from fieldfare.errors import InputError
from fieldfare.records.limits import FREE_UNPACKED_BYTES, MAX_COLUMNS, MAX_ROWS
from occurrences.models import Observation, StudyArea
from tests.support.site import LATER, command, run_jobs

HEADER = b"scientificName,decimalLongitude,decimalLatitude\n"
MOST_BYTES, MOST_CPU_SECONDS = 2 * 2**30, 20
REFUSALS = {
    "rows.csv.gz": "more than 50,000,000 rows",
    "columns.csv": "20,000 columns",
    "swollen.zip": "unpacks to more than",
}


@pytest.fixture
def client(client, manager):
    client.force_login(manager)
    return client


@pytest.fixture(scope="module")
def too_large(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    million = gzip.compress(b"a,1,2\n" * 10**6)
    (folder / "rows.csv.gz").write_bytes(gzip.compress(HEADER) + million * (MAX_ROWS // 10**6 + 1))
    more = b"".join(b",c%d" % n for n in range(MAX_COLUMNS))
    (folder / "columns.csv").write_bytes(HEADER.strip() + more + b"\na,1,2" + more + b"\n")
    with ZipFile(folder / "swollen.zip", "w", ZIP_DEFLATED) as archive:
        archive.writestr("records.csv", HEADER)
        archive.getinfo("records.csv").file_size = FREE_UNPACKED_BYTES + 1
    return folder


def cap_memory_and_time():
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))


def capped(*arguments):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=settings.BASE_DIR,
        preexec_fn=cap_memory_and_time,
        capture_output=True,
        text=True,
        timeout=300,
    )


@pytest.mark.parametrize("name", REFUSALS)
def test_a_command_refuses_records_under_a_cap(too_large, name):
    done = capped("-m", "config", "ranges", too_large / name)
    assert done.returncode == 1
    assert REFUSALS[name] in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("path", ["/manage/imports/", "/api/imports/"])
@pytest.mark.parametrize("name", REFUSALS)
def test_an_import_refuses_records(client, too_large, path, name):
    client.post(path, {"file": SimpleUploadedFile(name, (too_large / name).read_bytes())})
    assert REFUSALS[name] in run_jobs().lines[0]
    assert not Observation.objects.exists()


@pytest.fixture
def vast_photo(tmp_path):
    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + zlib.crc32(content).to_bytes(4)

    start = chunk(b"IHDR" + struct.pack(">IIBBBBB", 11_000, 10_001, 8, 2, 0, 0, 0))
    path = tmp_path / "vast.png"
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + start + chunk(b"IDAT") + chunk(b"IEND"))
    return path


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_a_report_refuses_too_many_pixels(client, thistle, vast_photo):
    said = {"taxon": thistle.pk, "longitude": 8, "latitude": 46, "day": LATER}
    with vast_photo.open("rb") as photo:
        assert "110 megapixels" in client.post("/api/reports/", said | {"photos": photo}).text
    assert not Observation.objects.exists()


@pytest.fixture
def boundary(tmp_path):
    ring = [[8, 46], [9, 46], [9, 47], [8, 47], [8, 46]]
    path = tmp_path / "boundary.geojson"
    path.write_text(json.dumps({"type": "Polygon", "coordinates": [ring]}))
    return path


def test_pixels_and_cells_are_refused_under_a_cap(vast_photo, boundary):
    program = """if True:
        import sys, pytest
        from fieldfare.photos import prepare_photo
        from fieldfare.rasters.area_grid import grid_for_boundary
        from fieldfare.vectors import read_boundary
        with pytest.raises(Exception, match="110 megapixels"):
            prepare_photo(open(sys.argv[1], "rb"))
        with pytest.raises(Exception, match="2,000,000,000"):
            grid_for_boundary(read_boundary(sys.argv[2]), cell_size=1)
    """
    done = capped("-c", program, vast_photo, boundary)
    assert done.returncode == 0, done.stderr


def test_too_many_cells_are_refused_every_way(client, boundary):
    for path in ("/manage/areas/new/", "/api/areas/"):
        with boundary.open("rb") as file:
            client.post(path, {"name": "Fine", "cell_size": 1, "boundary": file})
        assert "the limit is 2,000,000,000" in run_jobs().lines[0]
    with pytest.raises(InputError, match="the limit is 2,000,000,000"):
        command("add_area", "Fine", "--boundary", boundary, "--cell-size", 1)
    assert not StudyArea.objects.exists()


@pytest.mark.parametrize("path", ["/manage/imports/", "/api/imports/"])
def test_a_request_is_refused_by_its_size_without_being_read(client, path):
    def refusal(*content, **more):
        reply = client.post(path, *content, **more)
        assert reply.status_code == 413
        return reply.text

    assert "up to 2 GB" in refusal({}, CONTENT_LENGTH=str(2 * 10**9 + 1))
    assert "up to 20 MB" in refusal({}, "application/json", CONTENT_LENGTH=str(20 * 10**6 + 1))
    assert "10,000 fields" in refusal({"a": ["1"] * 10_001})
    assert "800 files" in refusal({"a": [SimpleUploadedFile("a", b"a") for _ in range(801)]})
