import json

import pandas as pd
import pytest
from click.testing import CliRunner

from config.cli import cli
from fieldfare.errors import InputError
from fieldfare.records.reader import SIGHTING, read_records, read_sightings
from tests.support.site import command


@pytest.fixture
def file_of(tmp_path):
    def write(*lines):
        (path := tmp_path / "records.csv").write_text("\n".join(lines))
        return path

    return write


def test_only_verified_wild_finds_count_and_the_rest_is_accounted_for(file_of, tmp_path):
    path = file_of(
        "scientificName,decimalLongitude,decimalLatitude,occurrenceStatus,"
        "establishmentMeans,identificationVerificationStatus",
        "Carex alba Scop.,10,45,present,,verified",
        "CAREX ALBA,11,45,present,,",
        "Carex alba,12,45,absent,,",
        "Carex alba,13,45,present,cultivated,",
        "Carex nigra,14,45,present,,unverified",
        "Carex alba,15,95,present,,",
        "Carex × rufa,16,45,present,,",
        "Carex × rufa,16,45,present,,",
        "Carex rufa,16,45,present,,",
        "=cmd,17,45,present,,",
    )
    result = command("ranges", path, "--out", out := tmp_path / "new/ranges.csv")
    keys = ("taxon", "records", "eoo_km2", "aoo_km2", "locations", "subpopulations", "category")
    assert [tuple(row[key] for key in keys) for row in result["taxa"]] == [
        ("=cmd", 1, 4, 4, 1, 1, "CR"),
        ("Carex alba", 2, 8, 8, 2, 2, "EN"),
        ("Carex × rufa", 3, 4, 4, 1, 1, "CR"),
    ]
    assert result["excluded"] == {"unverified": 1, "not_found": 1, "not_wild": 1}
    assert result["skipped"] == {"impossible_coordinates": 1}
    assert result["not_covered"] == ["Carex nigra"]
    assert pd.read_csv(out)["taxon"][0] == "'=cmd"
    assert "continuing decline is assumed" in CliRunner().invoke(cli, ["ranges", str(path)]).stdout


def test_cleaning_and_a_coordinate_system(file_of):
    path = file_of("species,lon,lat", "Carex alba,10,46", "Carex alba,11,46", "Carex alba,0,0")
    assert command("ranges", path)["taxa"][0]["eoo_km2"] > 100_000
    cleaned = command("ranges", path, "--clean", "1B")
    assert (cleaned["taxa"][0]["eoo_km2"], cleaned["excluded"]) == (8, {"flagged": 1})

    corners = [(x, y) for x in (490_000, 510_000) for y in (4_500_000, 4_520_000)]
    path = file_of("species,easting,northing", *(f"Carex alba,{x},{y}" for x, y in corners))
    taxon = command("ranges", path, "--crs", "EPSG:32612")["taxa"][0]
    assert taxon["eoo_km2"] == pytest.approx(400 / 0.9996**2, rel=1e-4)


def test_step_d_needs_and_uses_native_ranges(file_of, tmp_path):
    path = file_of("species,lon,lat", "Carex alba,10,46", "Carex alba,11,46", "Carex alba,30,55")
    with pytest.raises(InputError, match="1D needs --native-ranges"):
        command("ranges", path, "--clean", "1D")
    alps = {"type": "Polygon", "coordinates": [[[5, 44], [15, 44], [15, 48], [5, 48], [5, 44]]]}
    feature = {"type": "Feature", "properties": {"species": "Carex alba"}, "geometry": alps}
    native = tmp_path / "native.geojson"
    native.write_text(json.dumps({"type": "FeatureCollection", "features": [feature]}))
    cleaned = command("ranges", path, "--clean", "1D", "--native-ranges", native)
    assert (cleaned["taxa"][0]["records"], cleaned["excluded"]) == (2, {"flagged": 1})


def test_a_file_in_which_nothing_counts_names_its_taxa(file_of):
    result = command("ranges", file_of("species,lon,lat,presence", "Carex alba,10,46,0"))
    assert (result["taxa"], result["not_covered"]) == ([], ["Carex alba"])


def test_bad_input_is_refused_and_the_records_are_not_overwritten(file_of):
    path = file_of("species,lon,lat", "Carex alba,10,460")
    with pytest.raises(InputError, match=r"records\.csv.*'lat' holds '460'"):
        command("ranges", path)
    with pytest.raises(InputError, match="would replace"):
        command("ranges", path, "--out", path)
    with pytest.raises(InputError, match="cleaning level"):
        command("ranges", path, "--clean", "5Z")


def assert_read_alike(path, **options):
    full, (rows, skipped) = read_records(path, **options), read_sightings(path, **options)
    for column in SIGHTING:
        assert rows[column].astype(full.rows[column].dtype).equals(full.rows[column]), column
    assert skipped[["row", "reason"]].equals(full.skipped[["row", "reason"]])


@pytest.mark.parametrize("odd", ["", "NA", "181", "inf", "1e1", '"10,5"', "10°30'E", "east", " 7 "])
@pytest.mark.parametrize("last_id", ["3", "1", "", "-4", "x"])
def test_the_quick_reading_is_that_of_the_site(file_of, odd, last_id):
    header = "gbifID,species,decimalLongitude,decimalLatitude,eventDate"
    rows = ["1,Carex alba,10.5,45,2020-02-30", "1,Carex alba,1,2,2020-02-03", ",,,,"]
    rows += [f"2,Carex alba,{odd},45,", f"{last_id},Carex nigra,-180,90,1999"]
    assert_read_alike(file_of(header, *rows))


def test_real_exports_are_read_as_the_site_reads_them(real_data):
    compared = 0
    for path in sorted((real_data / "exports").rglob("*.*")):
        try:
            read_records(path, date_order="mdy")
        except InputError:
            continue
        assert_read_alike(path, date_order="mdy")
        compared += 1
    assert compared >= 4
