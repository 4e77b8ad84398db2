"""Writing several rasters of one grid together, window by window."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rasterio.windows import Window

from fieldfare.progress import Progress
from fieldfare.rasters.cog import cog_writer
from fieldfare.rasters.grid import Grid


@dataclass(frozen=True)
class Storage:
    dtype: str
    nodata: float
    categorical: bool = True


NUMBERS = Storage("float32", np.nan, categorical=False)
CODES = Storage("uint8", 255)
COUNTS = Storage("uint16", 65_535)


@contextmanager
def drawing(
    folder: Path, grid: Grid, outputs: Mapping[str, Storage]
) -> Iterator[Callable[..., None]]:
    """Yield `draw(window, mapped, NAME=values)`, with one value for each true cell of `mapped`.

    Each output becomes NAME.tif on a clean exit.
    """
    with ExitStack() as files:
        writers = {
            name: files.enter_context(cog_writer(folder / f"{name}.tif", grid, **vars(storage)))
            for name, storage in outputs.items()
        }

        def draw(window: Window, mapped: NDArray[np.bool_], **values: NDArray) -> None:
            for name, storage in outputs.items():
                cells = np.full(mapped.shape, storage.nodata, storage.dtype)
                cells[mapped] = values[name]
                writers[name].write(cells, 1, window=window)

        yield draw


def windows_with_progress(grid: Grid, progress: Progress, step: str) -> Iterator[Window]:
    windows = list(grid.windows())
    for done, window in enumerate(windows):
        progress(done / len(windows), step)
        yield window
