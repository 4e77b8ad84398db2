import math
from datetime import date

import numpy as np
import pytest
import rasterio
from affine import Affine

from fieldfare.errors import InputError
from fieldfare.field_test.files import check_map
from fieldfare.field_test.scoring import cell_size_m
from fieldfare.rasters.grid import Grid

RECORDS = """taxon,longitude,latitude,date,status
Aus bus,0.5,45,2020-05-01,
Aus bus,0.5,45,2020-05-01,
Aus bus,0.6,15,2020-05-02,verified
Aus bus,1.5,15,2020-05-03,
Aus bus,9.5,15,2020-05-04,
Aus bus,0.5,45,2010-05-05,
Aus bus,0.5,45,2020-05-06,unverified
Cus dus,0.5,45,2020-05-07,
"""


@pytest.fixture
def files(tmp_path):
    """A map of 0° to 60° north, suitable in its northern half, with one cell missing."""
    profile = {"width": 2, "height": 2, "count": 1, "dtype": "float32", "nodata": -1}
    place = {"crs": "EPSG:4326", "transform": Affine(1, 0, 0, 0, -30, 60)}
    with rasterio.open(tmp_path / "map.tif", "w", **profile, **place) as raster:
        raster.write(np.array([[0.7, 0.9], [0.2, -1]], "float32"), 1)
    (tmp_path / "records.csv").write_text(RECORDS)
    return tmp_path / "map.tif", tmp_path / "records.csv"


def test_every_row_of_the_taxon_is_accounted_for(files):
    report = check_map(*files, threshold=0.7, taxon="aus BUS", until=date(2019, 12, 31))
    assert (report["taxon"], report["reports"], report["hits"]) == ("Aus bus", 2, 1)
    assert report["excluded"] == {"unverified": 1, "before_cutoff": 1, "duplicate": 1, "off_map": 2}


def test_the_suitable_share_is_of_ground_area(files):
    north = 2 * (math.sin(math.radians(60)) - 0.5)
    share = check_map(*files, threshold=0.7, taxon="Aus bus")["suitable_share"]
    assert share == pytest.approx(north / (north + 0.5), abs=0.01)


@pytest.mark.parametrize("taxon", [None, "Eus fus"])
def test_an_unclear_taxon_lists_those_in_the_file(files, taxon):
    with pytest.raises(InputError, match=r"records\.csv.*Aus bus, Cus dus"):
        check_map(*files, threshold=0.5, taxon=taxon)


@pytest.mark.parametrize(
    ("crs", "transform", "metres"),
    [
        ("EPSG:32612", Affine(30, 0, 200_000, 0, -30, 4_400_000), 30),
        ("EPSG:2263", Affine(100, 0, 1_000_000, 0, -100, 200_000), 30.48),
        ("EPSG:3857", Affine(100, 0, 0, 0, -100, 8_399_738), 50),
        ("EPSG:4326", Affine(1 / 120, 0, -111, 0, -1 / 120, 40), 925),
    ],
)
def test_cell_size_is_in_metres_on_the_ground(crs, transform, metres):
    assert cell_size_m(Grid(crs, transform, 10, 10)) == pytest.approx(metres, rel=0.005)
