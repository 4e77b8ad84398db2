import numpy as np
import pytest
import rasterio
from affine import Affine

UTM_TRANSFORM = Affine(100, 0, 400_000, 0, -100, 4_400_000)


@pytest.fixture
def write_raster(tmp_path):
    def write(
        values,
        name="layer.tif",
        *,
        crs="EPSG:32612",
        transform=UTM_TRANSFORM,
        nodata=None,
        mask=None,
        driver="GTiff",
        **attributes,
    ):
        bands = np.array(values, ndmin=3)
        count, height, width = bands.shape
        path = tmp_path / name
        with rasterio.open(
            path, "w", driver, width, height, count, crs, transform, bands.dtype, nodata
        ) as dataset:
            dataset.write(bands)
            if mask is not None:
                dataset.write_mask(np.array(mask, bool))
            for attribute, value in attributes.items():
                setattr(dataset, attribute, value)
        return path

    return write
