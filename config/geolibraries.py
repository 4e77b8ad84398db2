"""The GDAL and GEOS that rasterio's wheel bundles, so that the machine needs none of its own."""

import os
from pathlib import Path


def drop_foreign_proj_data() -> None:
    """Forget data folders left by conda or QGIS, which do not suit the bundled libraries."""
    for name in ("PROJ_DATA", "PROJ_LIB", "GDAL_DATA"):
        os.environ.pop(name, None)


def bundled_library(name: str) -> str | None:
    """Return the path of a bundled library, or None if rasterio was built on the system's."""
    import rasterio  # loads the libraries that these ones depend on

    package = Path(rasterio.__file__).parent
    folders = (package.with_name("rasterio.libs"), package / ".dylibs")
    return next((str(path) for folder in folders for path in folder.glob(f"{name}[-.]*")), None)
