"""Layers on one grid, read together."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
import rasterio
from numpy.typing import ArrayLike, NDArray
from rasterio.io import DatasetReader
from rasterio.windows import Window

from fieldfare.errors import InputError
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.sampling import Block, blocks_holding
from fieldfare.rasters.source import open_raster, open_unplaced, read_values

_READING_THREADS = 8


@dataclass(frozen=True)
class Layer:
    name: str
    path: Path
    categorical: bool = False


class LayerStack:
    """Layers that share one grid. Several threads may read at once."""

    def __init__(self, layers: Iterable[Layer]) -> None:
        self.layers = _checked(layers)
        self.grid = _shared_grid(self.layers)
        # A GDAL dataset serves one thread at a time, so each reader borrows its own.
        self._idle: dict[Layer, deque[DatasetReader]] = defaultdict(deque)
        self._complete_bits: dict[frozenset[Layer], list[NDArray[np.uint8]]] = {}
        self._kept: dict[tuple[Layer, ...], tuple[NDArray[np.int64], NDArray[np.float32]]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the open files. A later read opens them again."""
        for layer in self.layers:
            for dataset in self._idle.pop(layer, ()):
                dataset.close()

    def subset(self, names: Iterable[str]) -> LayerStack:
        """Return the named layers, in that order. They share this stack's open files."""
        by_name = {layer.name: layer for layer in self.layers}
        subset = object.__new__(LayerStack)
        vars(subset).update(vars(self))
        try:
            subset.layers = _checked(by_name[name] for name in names)
        except KeyError as error:
            raise InputError(
                f"There is no layer named {error.args[0]}. The layers are {', '.join(by_name)}."
            ) from None
        return subset

    def read(self, window: Window) -> NDArray[np.float32]:
        """Return (layers, rows, columns), with NaN where a layer has no value."""
        values = np.empty((len(self.layers), int(window.height), int(window.width)), np.float32)
        for index, layer in enumerate(self.layers):
            with self._borrow(layer) as dataset:
                values[index] = read_values(dataset, window, dtype=np.float32)
        return values

    def sample(self, cells: ArrayLike) -> NDArray[np.float32]:
        """Return (cells, layers), with NaN where a layer has no value or the cell is OFF_GRID."""
        cells = np.asarray(cells, np.int64)
        blocks = list(blocks_holding(cells, width=self.grid.width, height=self.grid.height))
        with ThreadPoolExecutor(_READING_THREADS) as pool:
            read = partial(self._read_cells, blocks, len(cells))
            return np.column_stack(list(pool.map(read, self.layers)))

    def sample_and_keep(self, cells: ArrayLike) -> NDArray[np.float32]:
        """Return what `sample` does, but never read a cell twice.

        Scattered cells cost as much as reading the whole grid, and each taxon asks for the same.
        """
        cells = np.asarray(cells, np.int64)
        known, values = self._kept.get(self.layers) or (cells[:0], self.sample([]))
        if (new := np.setdiff1d(cells, known)).size:
            places = np.searchsorted(known, new)
            known = np.insert(known, places, new)
            values = np.insert(values, places, self.sample(new), axis=0)
            self._kept[self.layers] = known, values
        return values[np.searchsorted(known, cells)]

    def random_cells(self, count: int, *, seed: int) -> NDArray[np.int64]:
        """Draw distinct cells, in random order, among those with a value in every layer."""
        bits = self._complete_cells()
        starts = np.cumsum([0, *(int(np.bitwise_count(packed).sum()) for packed in bits)])
        ranks = np.random.default_rng(seed).choice(
            starts[-1], min(count, starts[-1]), replace=False
        )
        window_of_rank = np.searchsorted(starts, ranks, side="right") - 1
        windows = list(self.grid.windows())
        cells = np.empty(len(ranks), np.int64)
        for index in np.unique(window_of_rank):
            drawn, window = window_of_rank == index, windows[index]
            complete = np.flatnonzero(np.unpackbits(bits[index]).view(bool))
            row, column = np.divmod(complete[ranks[drawn] - starts[index]], window.width)
            cells[drawn] = (window.row_off + row) * self.grid.width + window.col_off + column
        return cells

    def _complete_cells(self) -> list[NDArray[np.uint8]]:
        """Return a bit for each cell of each window. It is kept, since each taxon asks again."""
        key = frozenset(self.layers)
        if key not in self._complete_bits:
            with ThreadPoolExecutor(_READING_THREADS) as pool:
                self._complete_bits[key] = list(pool.map(self._complete_in, self.grid.windows()))
        return self._complete_bits[key]

    def _complete_in(self, window: Window) -> NDArray[np.uint8]:
        complete = np.ones((window.height, window.width), dtype=bool)
        for layer in self.layers:
            if complete.any():
                with self._borrow(layer) as dataset:
                    complete &= ~np.isnan(read_values(dataset, window, dtype=np.float32))
        return np.packbits(complete)

    def _read_cells(self, blocks: list[Block], count: int, layer: Layer) -> NDArray[np.float32]:
        values = np.full(count, np.nan, np.float32)
        with self._borrow(layer) as dataset:
            for block in blocks:
                values[block.positions] = block.values(dataset)
        return values

    @contextmanager
    def _borrow(self, layer: Layer) -> Iterator[DatasetReader]:
        try:
            dataset = self._idle[layer].pop()
        except IndexError:
            # The grid is known, and looking up a GeoTIFF's own CRS is most of the cost of opening.
            with rasterio.Env(GDAL_GEOREF_SOURCES="PAM"):
                dataset = open_unplaced(layer.path, name=layer.name)
        try:
            yield dataset
        finally:
            self._idle[layer].append(dataset)


def _checked(layers: Iterable[Layer]) -> tuple[Layer, ...]:
    layers = tuple(layers)
    names = [layer.name for layer in layers]
    if not names:
        raise InputError("There are no layers. Add at least one raster.")
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"Two layers are named {name}. Rename one of the files.")
    return layers


def _shared_grid(layers: tuple[Layer, ...]) -> Grid:
    grids = []
    for layer in layers:
        with open_raster(layer.path, name=f"The layer {layer.name}") as dataset:
            grids.append(Grid.of(dataset))
        if not grids[-1].matches(grids[0]):
            raise InputError(
                f"The layer {layer.name} is not on the grid of {layers[0].name}. Align it first."
            )
    return grids[0]
