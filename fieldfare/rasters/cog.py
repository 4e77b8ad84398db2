"""Writing cloud-optimised GeoTIFFs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import rasterio
import rasterio.shutil
from numpy.typing import DTypeLike
from rasterio.io import DatasetWriter

from fieldfare.rasters.grid import WINDOW_SIDE, Grid
from fieldfare.rasters.source import limit_block_cache


@contextmanager
def cog_writer(
    path: Path, grid: Grid, *, dtype: DTypeLike, nodata: float | None, categorical: bool = False
) -> Iterator[DatasetWriter]:
    """Yield a one-band raster to write windows to. It appears at `path` only on a clean exit.

    Windows that are never written hold `nodata`.
    """
    limit_block_cache()
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    # Beside the destination, so that the last step is an atomic rename.
    with TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
        # The COG driver only copies a finished raster, so the windows go to a draft.
        draft, finished = Path(folder, "draft.tif"), Path(folder, "finished.tif")
        with rasterio.open(
            draft,
            "w",
            driver="GTiff",
            width=grid.width,
            height=grid.height,
            count=1,
            crs=grid.crs,
            transform=grid.transform,
            dtype=np.dtype(dtype).name,
            nodata=nodata,
            tiled=True,
            blockxsize=WINDOW_SIDE,
            blockysize=WINDOW_SIDE,
            sparse_ok=True,
            bigtiff="if_safer",
        ) as dataset:
            yield dataset
        # By default GDAL compresses the overviews twice, which is a third of its work.
        with rasterio.Env(COG_TMP_COMPRESSION="NONE"):
            rasterio.shutil.copy(
                draft,
                finished,
                driver="COG",
                blocksize=WINDOW_SIDE,
                # Every GIS reads DEFLATE, which is not true of ZSTD.
                compress="deflate",
                level=1,
                predictor="no" if categorical else "yes",
                overview_resampling="nearest" if categorical else "average",
                bigtiff="if_safer",
                num_threads="all_cpus",
            )
        finished.replace(path)
