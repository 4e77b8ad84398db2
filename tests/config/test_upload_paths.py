"""Every upload that the API's schema lists goes through the guards. Pages start the same jobs."""

import re

import pytest
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import reverse

from fieldfare.derived.traits import read_traits
from fieldfare.errors import InputError
from jobs.models import JobState
from occurrences.models import ImportDraft
from portal.site.logo import logo_check
from tests.support.pointers import Pointers, features
from tests.support.site import run_jobs, submit

RASTER = ("vrt", "vrt_of_a_url", "crs_in_a_sidecar", "links")
VECTOR = ("vector_vrt", "linked_crs", "geopackage_view", "parent_paths")
PHOTO = ("picture",)


def uploads(island, report, boundary):
    """Return the kinds of file to try and the form's other values, by address and field."""
    area, taxon = island.area.pk, island.good.taxon
    new_area = {"name": "New", "cell_size": 5000}
    outside_map = {"taxon": taxon.pk, "threshold": 0.5, "until": "2020-01-01"}
    sighting = {"taxon": taxon.pk, "longitude": -111, "latitude": 40, "day": "2026-06-01"}
    return {
        ("/api/layers/", "rasters"): (RASTER, {"area": area}),
        ("/api/scenarios/", "rasters"): (RASTER, {"area": area, "name": "Warmer"}),
        ("/api/threat-layers/", "rasters"): (RASTER, {}),
        (f"/api/areas/{area}/import-map/", "files"): (RASTER, outside_map),
        ("/api/areas/", "boundary"): (VECTOR, new_area),
        ("/api/areas/", "regions"): (VECTOR, new_area | {"boundary": boundary}),
        ("/api/properties/", "file"): (VECTOR, {"name": "Farm"}),
        ("/api/layers/derive/", "features"): (
            VECTOR,
            {"area": area, "kind": "distance", "name": "roads"},
        ),
        ("/api/cleaning/", "institutions"): (VECTOR, {}),
        ("/api/cleaning/", "native_ranges"): (VECTOR, {}),
        ("/api/imports/", "file"): (VECTOR, {}),
        ("/api/import-drafts/", "file"): (VECTOR, {}),
        # A checklist may be bare lines of text, so XML would be read as a name.
        ("/api/taxa/lists/", "file"): (("linked_crs", "geopackage_view"), {"kind": "checklist"}),
        ("/api/assessment-imports/", "file"): (VECTOR, {}),
        # The island has too few maps for this, so its reader is tested alone, below.
        ("/api/analyses/regression/", "traits"): ((), {}),
        ("/api/reports/", "photos"): (PHOTO, sighting),
        (reverse("api-taxon-photos", args=[taxon.pk]), "file"): (PHOTO, {}),
        (f"/api/reports/{report.pk}/", "photos"): (PHOTO, {"revision": report.revision}),
    }


def file_fields(schema):
    for operations in schema["paths"].values():
        for operation in operations.values():
            body = operation.get("requestBody", {}).get("content", {}).get("multipart/form-data")
            name = body["schema"].get("$ref", "").rpartition("/")[2] if body else ""
            fields = schema["components"]["schemas"].get(name, {}).get("properties", {})
            yield from (field for field in fields if "'binary'" in str(fields[field]))


def test_each_upload_refuses_a_pointer(island, client, manager, tripwire, tmp_path):
    client.force_login(manager)
    report, boundary = submit(manager, island.good.taxon), features(tmp_path / "area.geojson")
    pointers, faults = Pointers(tripwire, tmp_path / "uploads"), []
    with boundary.open("rb") as good:
        paths = uploads(island, report, good)
        schema = client.get("/api/schema/?format=json").json()
        assert sorted(field for _, field in paths) == sorted(file_fields(schema))
        for (address, field), (kinds, values) in paths.items():
            for kind in kinds:
                files = getattr(pointers, kind)()
                good.seek(0)
                tripwire.arm()
                reply = send(client, address, values | {field: [f.open("rb") for f in files]})
                refusal = refusal_in(reply)
                if tripwire.touched() or not re.search(r"\b(rain|land|upload|a)\.\w+", refusal):
                    faults.append((address, field, kind, refusal, tripwire.touched()))
                for file in files:
                    file.unlink()
    assert not faults


def refusal_in(reply):
    if reply.status_code == 400:
        return reply.text
    job = run_jobs()
    if draft := ImportDraft.objects.filter(job=job).first():
        return "" if draft.is_ready else f"{job.lines} {draft.preview}"
    return " ".join(job.lines) if job.state == JobState.FAILED else ""


def send(client, address, values):
    if "revision" not in values:
        return client.post(address, values)
    return client.patch(address, encode_multipart(BOUNDARY, values), MULTIPART_CONTENT)


@pytest.mark.parametrize("kind", VECTOR)
def test_a_table_of_traits_cannot_be_a_pointer(tripwire, tmp_path, kind):
    (file,) = getattr(Pointers(tripwire, tmp_path / "uploads"), kind)()
    tripwire.arm()
    with pytest.raises(InputError, match=file.name):
        read_traits(file)
    assert not tripwire.touched()


def test_the_logo_is_only_ever_a_bitmap(settings, tripwire, tmp_path):
    settings.SITE_LOGO = str(Pointers(tripwire, tmp_path / "uploads").picture()[0])
    tripwire.arm()
    with pytest.raises(InputError, match="PNG, JPEG or WebP"):
        logo_check()
    assert not tripwire.touched()


def test_no_stored_file_has_an_address_of_its_own(island, client, manager, settings):
    client.force_login(manager)
    stored = island.good.raster("suitable").relative_to(settings.MEDIA_ROOT)
    for folder in ("", "files/", "media/", "static/", f"static/..{settings.MEDIA_ROOT}/"):
        assert client.get(f"/{folder}{stored}").status_code == 404
