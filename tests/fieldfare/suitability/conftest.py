from types import SimpleNamespace

import numpy as np
import pytest
from affine import Affine
from scipy.ndimage import gaussian_filter

from fieldfare.rasters.cog import cog_writer
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.stack import Layer, LayerStack
from fieldfare.suitability.training_rows import TrainingRows

# Wider than one window, and no multiple of a patch.
GRID = Grid("EPSG:5070", Affine(1000, 0, 0, 0, -1000, 2_000_000), width=531, height=45)


@pytest.fixture(scope="session")
def landscape(tmp_path_factory):
    """A species that likes warmth near 1 and soil 2. Rain has a gap; soil 9 is never reported."""
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("layers")

    def smooth():
        field = gaussian_filter(rng.normal(size=(GRID.height, GRID.width)), 2)
        return field / field.std()

    values = {
        "warmth": smooth(),
        "rain": smooth(),
        "soil": np.digitize(smooth(), [-0.5, 0.5]) + 1.0,
    }
    values["noisy_warmth"] = values["warmth"] + 0.5 * smooth()
    values["flat"] = np.ones((GRID.height, GRID.width))
    values["rain"][0, :100] = np.nan
    values["soil"][-1, :50] = 9
    layers = [Layer(name, folder / f"{name}.tif", name == "soil") for name in values]
    for layer in layers:
        with cog_writer(layer.path, GRID, dtype="float32", nodata=np.nan) as raster:
            raster.write(values[layer.name].astype(np.float32), 1)

    visited = np.arange(GRID.width, GRID.width * (GRID.height - 1))
    quality = np.exp(-3 * (values["warmth"] - 1) ** 2 + 1.5 * (values["soil"] == 2)).ravel()[
        visited
    ]
    with LayerStack(layers) as stack:
        yield SimpleNamespace(
            stack=stack,
            presences=rng.choice(visited, 250, p=quality / quality.sum(), replace=False),
            later_presences=rng.choice(visited, 3000, p=quality / quality.sum()),
            group=rng.choice(visited, 2000, replace=False),
        )


@pytest.fixture(scope="session")
def make_rows():
    def make(columns, presence, *, cells=None, categorical=()):
        cells = np.arange(len(presence)) if cells is None else cells
        return TrainingRows(
            names=tuple(columns),
            categorical=np.array([name in categorical for name in columns]),
            values=np.column_stack(list(columns.values())).astype(np.float32),
            presence=np.asarray(presence),
            cells=cells,
            x=(cells % 100).astype(float),
            y=(cells // 100).astype(float),
        )

    return make
