import pytest
from pyproj import Geod

from fieldfare.errors import InputError
from fieldfare.records.grid_reference import read_grid_reference


def points(records):
    return records.rows[["longitude", "latitude"]].to_numpy().ravel().tolist()


@pytest.mark.parametrize(
    "cells",
    [
        "-96,51|30,255",
        "−96.51|+30.255",
        "96.51 W|30.255°N",
        "96°30'36\"W|30° 15\u2032 18″ N",
        "W 96 30.6|N 30 15,3",
        "-96:30:36|30d15m18s",
    ],
)
def test_spellings_of_one_point(read, cells):
    assert points(read("taxon|lon|lat", f"Poa alpina|{cells}")) == pytest.approx([-96.51, 30.255])


@pytest.mark.parametrize(
    "cell", ["30.25, -96.5", "30.25,-96.5", "30°15'N 96°30'W", "POINT (-96.5 30.25)"]
)
def test_a_point_in_one_cell(read, cell):
    assert points(read("taxon|coordinates", f"Poa alpina|{cell}")) == [-96.5, 30.25]


def test_bad_coordinates_are_skipped_and_never_mended(read):
    cells = ["40.5|-111.5", "181|0", "30 N|96 W", "8 75|46", "-8 E|46", "here|46", "0|0"]
    records = read("taxon|lon|lat", *(f"Poa alpina|{cell}" for cell in cells))
    assert points(records) == [0, 0]
    assert records.skipped.reason.tolist() == (
        ["impossible_coordinates"] * 2 + ["unreadable_coordinates"] * 4
    )


@pytest.mark.parametrize(
    "cells",
    ["500000|4400000", "500,000|4,400,000", "500.000|4.400.000", "500 000,0|4 400 000,0"],
)
def test_projected_coordinates_need_their_system(read, cells):
    lines = "taxon|Easting|Northing|datum", f"Poa alpina|{cells}|WGS84"
    assert points(read(*lines, crs="EPSG:32612")) == pytest.approx([-111, 39.7499], abs=1e-4)
    with pytest.raises(InputError, match=r"'Easting' and 'Northing'.*--crs"):
        read(*lines)


def test_latitudes_stay_degrees_under_a_projected_system(read_column):
    assert points(read_column("notes", "", crs="EPSG:32612")) == [8.5, 46.5]


def test_a_datum_is_shifted(read):
    datums = ["WGS84  ", "", "NAD27", "EPSG:4267", "+init=other"]
    records = read("taxon,lon,lat,datum", *(f"Poa alpina,-111.5,40,{each}" for each in datums))
    shifts = [
        Geod(ellps="WGS84").inv(-111.5, 40, r.longitude, r.latitude)[2]
        for r in records.rows.itertuples()
    ]
    assert shifts == pytest.approx([0, 0, 65, 65], abs=5)
    assert records.skipped.reason.tolist() == ["unknown_datum"]


@pytest.mark.parametrize(
    ("text", "square"),
    [
        ("SU12", ("EPSG:27700", 415_000, 125_000, 10_000)),
        ("sj 637 932", ("EPSG:27700", 363_750, 393_250, 100)),
        ("HU4741", ("EPSG:27700", 447_500, 1_141_500, 1000)),
        ("SU12P", ("EPSG:27700", 415_000, 129_000, 2000)),
        ("SU12NE", ("EPSG:27700", 417_500, 127_500, 5000)),
        ("O1534", ("EPSG:29903", 315_500, 234_500, 1000)),
        ("SU123", None),
        ("SU12O", None),
    ],
)
def test_a_grid_reference_names_a_square(text, square):
    assert read_grid_reference(text) == square


def test_a_grid_reference_gives_its_centre_and_half_its_diagonal(read):
    records = read("taxon,Grid ref", "Poa annua,SJ637932", "Poa annua,SJ63793")
    assert points(records) == pytest.approx([-2.5471, 53.43478], abs=1e-4)
    assert records.rows.accuracy_m[0] == 70.7
    assert "'Grid ref' holds 'SJ63793'" in records.skipped.detail[0]


@pytest.mark.parametrize(
    ("header", "cells", "metres"),
    [
        ("accuracy", ["301", "1,500", "±5 m", "2 km", "0", "good"], [301, 1500, 5, 2000, -1, -1]),
        ("Accuracy (ft)", ["100", "5 m"], [30.48, 5]),
        ("basisOfRecord|coordinateUncertaintyInMeters", ["|301", "|9999", "|30"], [-1, -1, 30]),
    ],
)
def test_accuracy_is_in_metres_or_unknown(read_column, header, cells, metres):
    assert read_column(header, *cells).rows.accuracy_m.fillna(-1).tolist() == pytest.approx(metres)


def test_inaturalist_pairs_each_point_with_its_own_accuracy(read):
    records = read(
        "id,observed_on,quality_grade,scientific_name,longitude,latitude,private_longitude,"
        "private_latitude,positional_accuracy,public_positional_accuracy,coordinates_obscured",
        "1,,research,Poa alpina,8.1,46.1,,,5,27000,true",
        "2,,research,Poa alpina,8.1,46.1,8.15,46.15,5,27000,true",
        "3,,research,Poa alpina,,,8.15,46.15,5,,true",
    )
    assert records.rows[["longitude", "accuracy_m", "obscured", "private"]].to_numpy().tolist() == [
        [8.1, 27000, True, False],
        [8.15, 5, False, True],
        [8.15, 5, False, True],
    ]


def test_darwin_core_says_when_a_point_is_blurred(read_column):
    records = read_column(
        "dataGeneralizations|informationWithheld",
        "Rounded to 0.2 degrees|",
        "|Coordinate uncertainty increased to 28km",
        "|Collector's name",
    )
    assert records.rows.obscured.tolist() == [True, True, False]


def test_a_birders_own_ebird_download_is_as_vague_as_its_walk(read):
    records = read(
        "Submission ID,Scientific Name,Count,Latitude,Longitude,Date,Distance Traveled (km)",
        "S1,Turdus pilaris,X,52.9,1.03,2024-01-15,4.2",
        "S2,Turdus pilaris,3,52.9,1.03,2024-01-16,",
    )
    assert records.rows.accuracy_m.fillna(0).tolist() == [4200, 0]
