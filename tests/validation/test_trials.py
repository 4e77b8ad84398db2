"""Details, terms, imported maps and picked rules."""

import numpy as np
import pytest
import rasterio
import rasterio.warp
from django.core.files.uploadedfile import SimpleUploadedFile
from rasterio.features import geometry_mask

from fieldfare.errors import InputError
from fieldfare.field_test.rules import TrainedMap
from jobs.files import local_path
from models_app.models.terms import Terms
from occurrences.areas import shape_of
from occurrences.models import Observation
from tests.support.site import command, decide, places, run_jobs, submit
from tests.validation.test_scoring import ACCURACY_KEYS, figures, outcome, validate
from validation.scoring import version_score


def test_the_details_add_up_to_the_report(island, client, manager):
    version = island.failing
    report = validate(version, "--details")
    details = report["details"]
    for parts in (details["by_region"], details["by_year"], details["by_source"]):
        assert sum(part["hits"] for part in parts) == report["hits"]
        assert sum(part["reports"] for part in parts) == report["reports"]
    assert sum(details["verified_by"].values()) == report["reports"]
    assert sum(s["misses"] for s in details["miss_sites"]) == report["reports"] - report["hits"]
    assert details["miss_layers"][0]["separation"] > 0.5
    points = {point["rule"]: point for point in details["curve"]}
    for name in ("rate", "site_rate", "suitable_share"):
        assert points["votes:1"][name] == pytest.approx(report[name], abs=1e-4)
    votes = [point["rate"] for rule, point in points.items() if rule.startswith("votes")]
    assert sum(member["rate"] for member in details["by_member"]) == pytest.approx(sum(votes))

    client.force_login(manager)
    assert client.get(f"/api/versions/{version.pk}/accuracy/details/").json() == details
    assert f"{details['boyce']:.2f}" in client.get(f"/manage/versions/{version.pk}/details/").text


@pytest.mark.parametrize("kind", ["votes:2", "sensitivity:0.8", "threshold:"])
def test_a_picked_rule_draws_its_point_and_is_tested_afresh(island, volunteer, expert, kind):
    source = island.good
    points = [p for p in validate(source, "--details")["details"]["curve"] if kind in p["rule"]]
    point = points[len(points) // 2]
    chooser = submit(volunteer, source.taxon, places(source, suitable=True)[0])
    decide(expert, chooser)
    command("pick_rule", island.area, "--taxon", source.taxon, "--rule", point["rule"])

    picked = source.lineage().get(state="candidate")
    assert picked.suitable_share == pytest.approx(point["suitable_share"], abs=1e-4)
    assert figures(picked)["reports"] == 0
    assert TrainedMap.load(local_path(picked.folder)).ensemble.cutoff.output in picked.rasters
    day = picked.cutoff.replace(day=28)
    Observation.objects.filter(pk=chooser.pk).update(first_day=day, last_day=day)
    decide(expert, submit(volunteer, source.taxon, places(picked, suitable=True)[5], day))
    assert version_score(picked).figures["hits"] == 1
    assert outcome(picked, chooser) == "before_cutoff"


def test_a_rule_that_the_map_lacks_is_refused(island, client, manager):
    client.force_login(manager)
    for url in ("/manage/versions/{}/rule/", "/api/versions/{}/rule/"):
        client.post(url.format(island.good.pk), {"rule": "threshold:7"})
        assert "cannot be cut" in run_jobs().lines[0]
    assert island.good.lineage().count() == 1


@pytest.fixture
def outside_map(island, tmp_path):
    """The good map in degrees, on other cells, and from 0 to 100."""
    with rasterio.open(island.good.raster("suitability")) as source:
        values, transform = rasterio.warp.reproject(
            source.read(1) * 100,
            src_crs=source.crs,
            src_transform=source.transform,
            dst_crs="EPSG:4326",
            src_nodata=np.nan,
            dst_nodata=np.nan,
        )
    height, width = values.shape[-2:]
    values[..., geometry_mask([shape_of(island.area)], (height, width), transform)] = np.nan
    path = tmp_path / "maxent.tif"
    with rasterio.open(
        path, "w", "GTiff", width, height, 1, "EPSG:4326", transform, "float32"
    ) as f:
        f.write(values.reshape(height, width), 1)
    return path


def test_ground_beyond_the_area_cannot_make_a_map_look_selective(island, tmp_path):
    west, south, east, north = island.area.boundary.buffer(0.02).extent
    values = np.zeros((300, 300), "float32")
    values[:100, :100] = 1
    transform = rasterio.transform.from_bounds(west, south, east, north, 100, 100)
    path = tmp_path / "everywhere.tif"
    with rasterio.open(path, "w", "GTiff", 300, 300, 1, "EPSG:4326", transform, "float32") as f:
        f.write(values, 1)
    options = "--taxon", island.good.taxon, "--threshold", 1, "--until", island.good.cutoff
    command("import_map", island.area, path, *options)
    report = validate(island.good, "--version", 2)
    assert (report["rate"], report["suitable_share"], report["verdict"]) == (1, 1, "inconclusive")


def test_an_imported_map_gives_the_figures_of_check_map(island, outside_map, volunteer, expert):
    options = "--taxon", island.good.taxon, "--threshold", 40, "--until", island.good.cutoff
    assert command("import_map", island.area, outside_map, *options)["version"] == 2
    report = validate(island.good, "--version", 2, "--details")
    from_files = command("check_map", outside_map, island.scenario.records, *options)
    for name in set(ACCURACY_KEYS.split()) - {"version"}:
        assert report[name] == pytest.approx(from_files[name]), name
    for name in ("new_cells", "boyce", "other_taxa", "searches", "busiest_observer"):
        assert report["details"][name] == pytest.approx(from_files["details"][name], abs=1e-3), name
    assert report["hits"] > 40
    assert report["today"] is None

    version = island.good.lineage().get(number=2)
    assert version.rasters == ("suitability", "suitable")
    place = places(version, suitable=True)[0]
    twins = [submit(volunteer, version.taxon, place) for _ in range(2)]
    for twin in twins:
        decide(expert, twin)
    assert [outcome(version, twin) for twin in twins] == ["hit", "duplicate"]
    assert figures(version) == version_score(version).figures


def test_a_map_is_uploaded_by_page_or_api_through_the_guards(island, outside_map, client, manager):
    def upload(prefix, content):
        fields = {"taxon": island.good.taxon.pk, "threshold": 40, "until": island.good.cutoff}
        fields |= {
            "kind": "risk",
            "files" if prefix == "api" else "rasters": [SimpleUploadedFile("map.tif", content)],
        }
        client.post(f"/{prefix}/areas/{island.area.pk}/import-map/", fields)
        return run_jobs()

    client.force_login(manager)
    assert "map.tif is not a GeoTIFF" in upload("api", b"<VRTDataset/>").lines[0]
    page = upload("manage", outside_map.read_bytes()).next_url
    assert "imported from map.tif" in client.get(page).text
    assert "Boyce" not in client.get(f"{page}details/").text  # no report of harm has tested it
    assert "Risk map" in client.get(f"/manage/areas/{island.area.pk}/").text
    client.post(f"{page}rule/", {"rule": "threshold:0.2"})
    assert "The reports that chose the rule" in client.get(run_jobs().next_url).text
    with rasterio.open(outside_map, "r+") as raster:
        raster.transform = rasterio.Affine.translation(30, 0) @ raster.transform
    assert "lies outside" in upload("api", outside_map.read_bytes()).lines[0]


def test_a_version_keeps_its_terms_and_shows_todays_beside_them(island, client, manager):
    area, version, before = island.area, island.failing, validate(island.failing)
    client.force_login(manager)
    assert before["today"] is None
    client.post(f"/manage/areas/{area.pk}/terms/", {"target": 0.1})
    after = validate(version)
    assert after | {"today": None} == before
    assert (after["verdict"], after["today"]["target"]) == ("below_target", 0.1)
    assert after["today"]["verdict"] != "below_target"
    assert "Target 10%" in client.get(f"/manage/areas/{area.pk}/today/").text

    url = f"/api/areas/{area.pk}/terms/"
    assert len(client.post(url, {"taxon": version.taxon.pk, "max_error_m": 10}).json()) == 2
    assert validate(version)["today"]["reports"] < before["reports"]
    command("pick_rule", area, "--taxon", version.taxon, "--rule", "votes:2")
    newer = validate(version, "--version", 2)
    assert (newer["target"], newer["max_error_m"], newer["today"]) == (0.1, 10, None)

    assert client.post(url, {"target": 80}).status_code == 400
    for target in ("nan", 80):
        with pytest.raises(InputError, match="target"):
            command("terms", area, "--target", target)
    command("terms", area, "--clear")
    assert Terms.objects.get().taxon == version.taxon


def test_holm_is_over_the_areas_current_maps_however_one_is_asked_for(island):
    taxa = command("validate", island.area)["taxa"]
    first = min(taxa, key=lambda report: report["p_value"])
    assert first["holm_p_value"] == 2 * first["p_value"] > 0
    assert validate(island.good) in taxa
