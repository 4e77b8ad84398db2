import numpy as np
import pytest
import rasterio
from affine import Affine

from fieldfare.errors import CancelledError
from fieldfare.rasters.cog import cog_writer
from fieldfare.rasters.grid import Grid

GRID = Grid("EPSG:32612", Affine(30, 0, 400_000, 0, -30, 4_400_000), 1100, 600)


def test_classes_become_a_cog_whose_overviews_invent_none(tmp_path):
    path = tmp_path / "classes.tif"
    classes = np.random.default_rng(0).choice(np.uint8([10, 50]), (512, 512))
    with cog_writer(path, GRID, dtype="uint8", nodata=255, categorical=True) as output:
        output.write(classes, 1, window=next(GRID.windows()))
        assert not path.exists()
    assert list(tmp_path.iterdir()) == [path]
    with rasterio.open(path) as dataset:
        assert dataset.tags(ns="IMAGE_STRUCTURE")["LAYOUT"] == "COG"
        assert Grid.of(dataset).matches(GRID)
        assert (dataset.read(1)[:512, :512] == classes).all()
        assert (dataset.read(1)[:, 512:] == 255).all()
    with rasterio.open(path, overview_level=0) as overview:
        assert set(np.unique(overview.read())) == {10, 50, 255}


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "map.tif"
    path.write_text("old")
    with pytest.raises(CancelledError), cog_writer(path, GRID, dtype="float32", nodata=np.nan):
        raise CancelledError
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"
