from io import BytesIO

import morecantile
import numpy as np
import pytest
from affine import Affine
from PIL import Image

from fieldfare.errors import InputError
from fieldfare.rasters.tiles import LEGENDS, render_tile

TILES = morecantile.tms.get("WebMercatorQuad")
CLEAR = "#00000000"


def colours(png):
    image = Image.open(BytesIO(png))
    assert image.size == (256, 256)
    return {"#" + bytes(colour).hex() for _, colour in image.getcolors()}


@pytest.mark.parametrize(
    ("style", "values", "value_range", "expected"),
    [
        ("suitable", np.uint8([0, 1, 255]), None, ["#e4e4dc", "#1b7f5c"]),
        ("votes", np.uint8([0, 6, 255]), None, ["#440154", "#fde725"]),
        ("suitability", np.float32([0.5, 1, np.nan]), None, ["#21918c", "#fde725"]),
        ("layer", np.float32([-50, 30, -3.4e38]), (10, 30), ["#440154", "#fde725"]),
        ("layer", np.float32([7, 7, 7]), (7, 7), ["#fde725"]),
        ("classes", np.float32([1, 2, 255]), None, LEGENDS["classes"].colours[1:3]),
    ],
)
def test_a_tile_has_only_the_colours_of_its_cells(
    write_raster, style, values, value_range, expected
):
    path = write_raster(np.tile(values.repeat(10), (30, 1)), nodata=255)
    x, y, z = TILES.tile(-112.15, 39.73, 9)
    png = render_tile(path, z, x, y, style=style, value_range=value_range)
    assert colours(png) == {CLEAR, *(colour + "ff" for colour in expected)}


@pytest.mark.parametrize("tile", [(9, 0, 0), (2, 9, 1), (-1, 0, 0), (5000, 0, 0)])
def test_a_tile_elsewhere_is_clear(write_raster, tile):
    assert colours(render_tile(write_raster([[1.0]]), *tile, style="suitable")) == {CLEAR}


@pytest.mark.parametrize("longitude", [179.9, -179.9])
@pytest.mark.parametrize("zoom", [2, 10])
def test_both_sides_of_the_antimeridian_are_drawn(write_raster, longitude, zoom):
    path = write_raster(
        np.ones((200, 200), "uint8"),
        crs="+proj=laea +lat_0=-17 +lon_0=180 +datum=WGS84",
        transform=Affine(1000, 0, -100_000, 0, -1000, 100_000),
    )
    x, y, z = TILES.tile(longitude, -17, zoom)
    assert "#1b7f5cff" in colours(render_tile(path, z, x, y, style="suitable"))


def test_an_unknown_style_is_refused(write_raster):
    with pytest.raises(InputError, match="no map style rainbow"):
        render_tile(write_raster([[1.0]]), 0, 0, 0, style="rainbow")


def test_legends_pair_labels_with_colours():
    assert LEGENDS["suitable"].entries == [("Not suitable", "#e4e4dc"), ("Suitable", "#1b7f5c")]
    assert LEGENDS["suitability"].entries == [("0", "#440154"), ("1", "#fde725")]
