import numpy as np
import pandas as pd

from fieldfare.derived.comparison import compare_maps
from fieldfare.derived.richness import map_richness
from fieldfare.rasters.align import align_layer, band_names
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.source import open_raster
from fieldfare.rasters.stack import Layer, LayerStack
from fieldfare.suitability.habitat_map import make_habitat_map
from fieldfare.suitability.settings import Settings
from tests.fieldfare.derived.conftest import read, write


def test_a_gap_adds_nothing_and_is_counted(tmp_path):
    maps = {"a": [[1, 1, 0, np.nan]], "b": [[1, np.nan, 0, np.nan]]}
    found = map_richness({n: write(tmp_path / f"{n}.tif", v) for n, v in maps.items()}, tmp_path)
    np.testing.assert_array_equal(read(tmp_path / "richness.tif"), [[2, 1, 0, np.nan]])
    np.testing.assert_array_equal(read(tmp_path / "predicted.tif"), [[2, 1, 2, np.nan]])
    assert (found.mapped, found.partly_mapped, found.highest) == (3, 1, 2)


def test_rare_alpine_plants_shun_the_rare_plants_of_the_valleys(real_data, tmp_path):
    guilds = {
        "alpine": ["Doronicum_grandiflorum", "Galium_megalospermum", "Cerastium_latifolium"],
        "valley": ["Cruciata_laevipes", "Bellis_perennis", "Daucus_carota"],
    }
    source, crs = real_data / "ecospat-alps/ecospat_testEnv.tif", "EPSG:21781"
    plots = pd.read_csv(real_data / "ecospat-alps/ecospat_testData.csv")
    with open_raster(source, crs=crs) as dataset:
        grid = Grid.of(dataset)
        rows, columns = np.transpose(
            [*map(dataset.index, plots["long"], plots["lat"], strict=True)]
        )
    cells = rows * grid.width + columns
    layers = [Layer(name, tmp_path / f"{name}.tif") for name in band_names(source)]
    place = {"grid": grid, "boundary": None, "crs": crs}
    for band, layer in enumerate(layers, 1):
        align_layer(source, layer.path, band=band, categorical=False, **place)
    with LayerStack(layers) as stack:
        for guild, names in guilds.items():
            for name in names:
                habitat = make_habitat_map(
                    presence_cells=cells[plots[name] == 1],
                    group_cells=cells,
                    stack=stack,
                    out_dir=tmp_path / name,
                    settings=Settings(),
                )
                assert habitat.summary["method"] == "small_models"
            map_richness({n: tmp_path / n / "suitable.tif" for n in names}, tmp_path / guild)
    found = compare_maps(*(tmp_path / g / "richness.tif" for g in guilds), tmp_path, factor=2)
    assert found.lee_l < -0.2
    assert found.shift_test.p_value < 0.05
