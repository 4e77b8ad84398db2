import csv
from concurrent.futures import ThreadPoolExecutor

import pytest
import rasterio
import rasterio.warp
from django.db import connection

from occurrences.frames import observations_in
from occurrences.models import Observation
from occurrences.signals import observations_changed
from tests.support.site import LATER, command, decide, places, submit
from validation.models import AccuracyReport, Score
from validation.scoring import version_score

ACCURACY_KEYS = """taxon kind version reports hits rate chi_square p_value above_target
    suitable_share sites site_rate interval verdict excluded"""


def figures(version):
    return AccuracyReport.objects.get(version=version).figures


def outcome(version, report):
    return Score.objects.get(version=version, observation=report).outcome


def validate(version, *options):
    (report,) = command("validate", version.area, "--taxon", version.taxon, *options)["taxa"]
    return report


@pytest.mark.parametrize("which", ["good", "failing"])
def test_hits_recounted_from_the_exported_raster_agree_exactly(island, tmp_path, which):
    version = getattr(island, which)
    command("export_map", island.area, "--taxon", version.taxon, "--out", tmp_path)
    with island.scenario.records.open() as file:
        sightings = {
            (row["date"], float(row["longitude"]), float(row["latitude"]))
            for row in csv.DictReader(file)
            if (row["taxon"], row["status"]) == (version.taxon.name, "verified")
            and row["date"] > str(island.scenario.cutoff)
            and float(row["accuracy_m"] or 0) <= island.scenario.cell_size
        }
    _, longitudes, latitudes = zip(*sightings, strict=True)
    with rasterio.open(tmp_path / "suitable.tif") as raster:
        x, y = rasterio.warp.transform("EPSG:4326", raster.crs, longitudes, latitudes)
        values = [value for (value,) in raster.sample(zip(x, y, strict=True))]
        cells = raster.read(1, masked=True)

    report = validate(version)
    assert report["hits"] == values.count(1) > 40
    assert report["reports"] == values.count(1) + values.count(0)
    assert report["suitable_share"] == pytest.approx(cells.mean())
    in_area = observations_in(island.area).filter(taxon=version.taxon).count()
    assert report["reports"] + sum(report["excluded"].values()) == in_area


def test_check_map_the_api_and_the_page_agree_with_validate(island, tmp_path, client, manager):
    version, report = island.failing, validate(island.failing)
    command("export_map", island.area, "--taxon", version.taxon, "--out", tmp_path)
    from_files = command(
        *("check_map", tmp_path / "suitable.tif", island.scenario.records, "--threshold", 1),
        *("--taxon", version.taxon, "--until", version.cutoff),
    )
    assert set(ACCURACY_KEYS.split()) <= report.keys() & from_files.keys()
    for name in (report.keys() & from_files.keys()) - {"version"}:
        assert from_files[name] == pytest.approx(report[name]), name
    client.force_login(manager)
    assert client.get(f"/api/versions/{version.pk}/accuracy/").json() == report
    assert report in client.get(f"/api/areas/{island.area.pk}/accuracy/").json()["taxa"]
    page = client.get(f"/manage/areas/{island.area.pk}/").text
    assert f"{report['hits']} of {report['reports']}" in page


@pytest.mark.parametrize("suitable", [True, False])
def test_a_score_follows_each_review(island, volunteer, expert, suitable):
    version, before = island.good, figures(island.good)
    report = submit(volunteer, version.taxon, places(version, suitable=suitable)[0])
    assert outcome(version, report) == "unverified"
    decide(expert, report)
    assert outcome(version, report) == ("hit" if suitable else "miss")
    assert figures(version)["reports"] == before["reports"] + 1
    assert figures(version)["hits"] == before["hits"] + suitable
    decide(expert, report, "rejected")
    assert figures(version)["reports"] == before["reports"]


def test_a_duplicate_counts_once_its_twin_is_rejected_or_moved(island, volunteer, expert):
    version = island.good
    first, second, third = (
        submit(volunteer, version.taxon, places(version, suitable=True)[0]) for _ in range(3)
    )
    for report in (third, second, first):
        decide(expert, report)
    assert [outcome(version, r) for r in (first, second, third)] == [
        "hit",
        "duplicate",
        "duplicate",
    ]
    decide(expert, first, "rejected")
    assert [outcome(version, r) for r in (second, third)] == ["hit", "duplicate"]
    moved = Observation.objects.filter(pk=second.pk)
    moved.update(taxon=island.failing.taxon)
    observations_changed.send(Observation, observations=moved)
    assert outcome(version, third) == "hit"
    assert Score.objects.get(observation=second).version == island.failing
    assert figures(version) == version_score(version).figures


def test_a_report_outside_the_area_is_no_part_of_its_test(island, volunteer, expert):
    before = figures(island.good)
    decide(expert, submit(volunteer, island.good.taxon, (10, 50)))
    assert figures(island.good) == before


@pytest.mark.parametrize("count", [3, 2500])
def test_an_import_is_scored_at_once(island, tmp_path, count):
    version, before = island.good, figures(island.good)
    rows = [f"{version.taxon},{x},{y},{LATER}" for x, y in places(version, suitable=False)[:count]]
    (tmp_path / "new.csv").write_text("\n".join(["taxon,longitude,latitude,date", *rows]))
    command("import_records", tmp_path / "new.csv", "--verified")
    assert figures(version)["reports"] == before["reports"] + count
    assert figures(version)["hits"] == before["hits"]


def test_simultaneous_reviews_all_count(transactional_db, island, volunteer, expert):
    version, before = island.good, figures(island.good)
    reports = [submit(volunteer, version.taxon, at) for at in places(version, suitable=True)[:8]]

    def review(report):
        decide(expert, report)
        connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(review, reports))
    assert figures(version)["hits"] == before["hits"] + 8
