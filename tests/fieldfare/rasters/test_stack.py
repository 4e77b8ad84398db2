from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from affine import Affine
from numpy.testing import assert_array_equal

from fieldfare.errors import InputError
from fieldfare.rasters.grid import OFF_GRID
from fieldfare.rasters.stack import Layer, LayerStack


@pytest.fixture
def values():
    values = np.random.default_rng(0).integers(1, 99, (2, 530, 700)).astype(np.float32)
    values[0, :100] = values[1, :, 600:] = np.nan
    return values


@pytest.fixture
def stack(values, write_raster):
    soil = write_raster(np.nan_to_num(values[1]).astype("uint8"), "soil.tif", nodata=0)
    layers = [Layer("rain", write_raster(values[0])), Layer("soil", soil, categorical=True)]
    with LayerStack(layers) as stack:
        yield stack


def test_threads_read_windows_at_once(stack, values):
    windows = list(stack.grid.windows(64))
    with ThreadPoolExecutor(4) as pool:
        for window, read in zip(windows, pool.map(stack.read, windows), strict=True):
            assert read.dtype == np.float32
            assert_array_equal(read, values[:, *window.toslices()])


def test_samples_keep_the_order_asked_for(stack, values):
    cells = np.random.default_rng(1).integers(530 * 700, size=300)
    sampled = stack.sample([*cells, OFF_GRID])
    assert_array_equal(sampled[:-1], values.reshape(2, -1)[:, cells].T)
    assert np.isnan(sampled[-1]).all()


def test_kept_cells_are_never_read_again(stack, monkeypatch):
    asked, sample = [], stack.sample
    monkeypatch.setattr(stack, "sample", lambda cells: asked.extend(cells) or sample(cells))
    for cells in ([90_000, OFF_GRID, 80_000, 90_000], [], [85_000, 80_000, 3, 99_000]):
        assert_array_equal(stack.sample_and_keep(cells), sample(cells))
    assert sorted(asked) == [OFF_GRID, 3, 80_000, 85_000, 90_000, 99_000]


def test_random_cells_are_complete_distinct_even_and_repeatable(stack, values):
    complete = np.flatnonzero(~np.isnan(values).any(axis=0))
    cells = stack.random_cells(5000, seed=1)
    assert len(np.intersect1d(cells, complete)) == 5000
    assert np.mean(cells % 700 >= 512) == pytest.approx(88 / 600, abs=0.02)
    assert_array_equal(cells, stack.random_cells(5000, seed=1))
    assert not np.array_equal(cells, stack.random_cells(5000, seed=2))
    assert_array_equal(np.sort(stack.random_cells(10**6, seed=1)), complete)


def test_no_random_cells_where_no_cell_is_complete(write_raster):
    with LayerStack([Layer("empty", write_raster([[np.nan]]))]) as stack:
        assert stack.random_cells(5, seed=0).size == 0


def test_a_subset_has_its_own_layers_and_leaves_the_stack_usable(stack):
    assert len(stack.random_cells(10**6, seed=0)) == 430 * 600
    with stack.subset(["soil"]) as soil:
        assert [layer.categorical for layer in soil.layers] == [True]
        assert len(soil.random_cells(10**6, seed=0)) == 530 * 600
    assert stack.sample([0]).shape == (1, 2)
    with pytest.raises(InputError, match="no layer named slope"):
        stack.subset(["slope"])


def test_layers_must_exist_differ_in_name_and_share_a_grid(write_raster):
    first = Layer("a", write_raster([[1.0]]))
    shifted = write_raster([[1.0]], "b.tif", transform=Affine(100, 0, 400_050, 0, -100, 4_400_000))
    for layers, message in [
        ([], "no layers"),
        ([first, first], "Two layers are named a"),
        ([first, Layer("b", shifted)], "b is not on the grid of a"),
        ([first, Layer("c", write_raster([[1.0]], "c.tif", crs=32613))], "c is not on the grid"),
    ]:
        with pytest.raises(InputError, match=message):
            LayerStack(layers)
