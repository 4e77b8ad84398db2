import numpy as np
import rasterio
from affine import Affine

from fieldfare.rasters.cog import cog_writer
from fieldfare.rasters.generalise import generalise
from fieldfare.rasters.grid import Grid


def test_a_patch_survives_and_a_lone_cell_does_not(tmp_path):
    cells = np.zeros((35, 51), np.uint8)
    cells[:9, :9] = 1
    cells[20, 20] = cells[34, 0] = 1
    cells[:, 34:] = 255
    cells[5, 40] = 1
    grid = Grid("EPSG:5070", Affine(30, 0, 0, 0, -30, 2_000_000), 51, 35)
    with cog_writer(tmp_path / "fine.tif", grid, dtype="uint8", nodata=255) as fine:
        fine.write(cells, 1)

    generalise(tmp_path / "fine.tif", tmp_path / "coarse.tif")

    with rasterio.open(tmp_path / "coarse.tif") as coarse:
        assert coarse.res == (510, 510)
        assert coarse.read(1).tolist() == [[1, 0, 0], [0, 0, 255], [0, 0, 255]]
