import json
from io import BytesIO

import pytest
import rasterio
from django.contrib.gis.geos import Point
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.services import user_delete
from occurrences.models import Taxon
from tests.support.site import command, decide, places, submit
from validation.models.land import Property


def add(client, shape):
    drawn = {"name": "Farm", "geojson": json.loads(shape.json)}
    made = client.post("/api/properties/", drawn, "application/json").json()
    return f"/api/land/properties/{made['id']}/"


def test_the_whole_area_has_the_maps_own_suitable_area(island, client, manager, tmp_path):
    (path := tmp_path / "island.geojson").write_text(island.area.boundary.json)
    client.force_login(manager)
    summary = client.get(add(client, island.area.boundary)).json()
    row = next(row for row in summary["taxa"] if row["map"] == island.good.pk)
    expected = island.good.suitable_share * island.good.mapped_km2
    assert row["suitable_km2"] == pytest.approx(expected, rel=0.05)
    assert command("land_report", "--boundary", path) == summary

    region = island.area.regions.first()
    by_region = command("land_report", "--region", island.area, region, "--out", tmp_path)
    with rasterio.open(next(tmp_path.glob(f"*-{island.good.pk}.tif"))) as clipped:
        km2 = (clipped.read(1) != 255).sum() * island.area.cell_size**2 / 1e6
    assert by_region["km2"] < km2 < by_region["km2"] * 1.15


def test_a_small_property_tells_nothing_of_a_hidden_report(
    island, client, volunteer, expert, manager
):
    Taxon.objects.update(invasive=True)
    habitat = places(island.good, suitable=True)
    garden = habitat[len(habitat) // 2]
    client.force_login(volunteer)
    url = add(client, Point(garden).buffer(0.003))
    before = client.get(url).json()
    decide(expert, submit(manager, island.good.taxon, garden, private=True))
    assert client.get(url).json() == before
    decide(expert, submit(manager, island.good.taxon, garden))
    assert client.get(url).json()["taxa"] != before["taxa"]
    assert len(client.get(f"{url}reports/").json()["results"]) == before["reports"] + 1

    tiff = f"{url}maps/{island.good.pk}.tif"
    with rasterio.open(BytesIO(client.get(tiff).getvalue())) as clipped:
        assert clipped.res[0] >= 4 * island.area.cell_size
    Taxon.objects.filter(pk=island.good.taxon_id).update(sensitive=True)
    assert client.get(tiff).status_code == 404
    assert [row["map"] for row in client.get(url).json()["taxa"]] == [island.failing.pk]

    client.force_login(manager)
    assert client.get(url).status_code == 404
    user_delete(volunteer)
    assert not Property.objects.exists()


def test_a_bad_boundary_is_refused_with_its_cause(island, client, volunteer):
    client.force_login(volunteer)
    for text, cause in [
        (Point(10, 80).buffer(1).json, "outside every study area"),
        (Point(10, 80).json, "holds no polygons"),
        ("{", "farm.geojson"),
    ]:
        file = SimpleUploadedFile("farm.geojson", text.encode())
        assert cause in client.post("/land/", {"name": "Farm", "file": file}).text
    assert not Property.objects.exists()


def test_the_lands_reports_are_paged_from_the_latest(island, client, manager):
    region = island.area.regions.first()
    client.force_login(manager)
    first = client.get(url := f"/land/regions/{region.pk}/").context
    second = client.get(url, {"before": first["older"]}).context
    listed = client.get(f"/api{url}reports/", {"page_size": 20}).json()["results"]
    assert [each.pk for each in first["reports"] + second["reports"]] == [r["id"] for r in listed]
