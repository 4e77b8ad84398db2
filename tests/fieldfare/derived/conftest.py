from types import SimpleNamespace

import numpy as np
import pytest
import rasterio
from affine import Affine
from scipy.ndimage import gaussian_filter

from fieldfare.rasters.cog import cog_writer
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.stack import Layer, LayerStack
from fieldfare.suitability.habitat_map import make_habitat_map
from fieldfare.suitability.settings import Settings


def write(path, values):
    height, width = np.shape(values)
    grid = Grid("EPSG:5070", Affine(1000, 0, 0, 0, -1000, 2_000_000), width, height)
    with cog_writer(path, grid, dtype="float32", nodata=np.nan) as raster:
        raster.write(np.asarray(values, np.float32), 1)
    return path


def read(path):
    with rasterio.open(path) as raster:
        return raster.read(1, masked=True).astype(float).filled(np.nan)


def smooth(rng, shape, sigma):
    field = gaussian_filter(rng.normal(size=shape), sigma)
    return field / field.std()


def stack_of(folder, layers):
    return LayerStack(
        Layer(name, write(folder / f"{name}.tif", values), name == "soil")
        for name, values in layers.items()
    )


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    """A species of the cold, on a grid of two windows. Every cell with values is background."""
    rng, folder, shape = np.random.default_rng(0), tmp_path_factory.mktemp("model"), (4, 520)
    layers = {
        "warmth": 10 + 2 * smooth(rng, shape, 2),
        "rain": 900 + 300 * smooth(rng, shape, 2),
        "soil": rng.integers(1, 4, shape).astype(float),
    }
    layers["rain"][0, :7] = np.nan
    quality = np.exp(-layers["warmth"] + (layers["soil"] == 2)).ravel()
    with stack_of(folder, layers) as stack:
        make_habitat_map(
            presence_cells=rng.choice(quality.size, 150, p=quality / quality.sum(), replace=False),
            group_cells=[],
            stack=stack,
            out_dir=folder / "model",
            settings=Settings(folds=3),
        )
        yield SimpleNamespace(folder=folder / "model", stack=stack, layers=layers)
