"""Which of a grid's cells touch a boundary."""

import numpy as np
import shapely
from affine import Affine
from numpy.typing import NDArray
from pyproj import CRS, Transformer
from rasterio.features import rasterize
from rasterio.windows import Window
from scipy.ndimage import maximum_filter

from fieldfare.rasters.crs import WGS84, metres_per_unit
from fieldfare.rasters.grid import Grid

# A straight edge in degrees is a curve on the grid. Pieces of this length stay within the margin.
EDGE_PIECE_DEGREES = 0.01
MARGIN_METRES = 0.1


def project_boundary(boundary: shapely.Geometry, crs: CRS) -> shapely.Geometry:
    to_crs = Transformer.from_crs(WGS84, crs, always_xy=True)
    pieces = shapely.segmentize(boundary, EDGE_PIECE_DEGREES)
    return shapely.transform(pieces, to_crs.transform, interleaved=False)


class Footprint:
    """The cells that touch a WGS84 boundary, so that every point inside it lies in one of them."""

    def __init__(self, grid: Grid, boundary: shapely.Geometry) -> None:
        crs = CRS(grid.crs)
        # From here on, coordinates are columns and rows.
        self._area = shapely.transform(
            project_boundary(boundary, crs),
            lambda x, y: ~grid.transform @ (x, y),
            interleaved=False,
        )
        if not self._area.is_valid:
            # The halves of an area that was cut at the antimeridian meet again here.
            self._area = shapely.make_valid(self._area, method="structure", keep_collapsed=False)
        self._outline = self._area.boundary
        self._margin = MARGIN_METRES / metres_per_unit(crs) / abs(grid.transform.a)
        shapely.prepare(self._area)

    def mask(self, window: Window) -> NDArray[np.bool_]:
        (top, bottom), (left, right) = window.toranges()
        shape = window.height, window.width
        surroundings = left - 2, top - 2, right + 2, bottom + 2
        outline = shapely.clip_by_rect(self._outline, *surroundings)
        if outline.is_empty:
            return np.full(shape, shapely.contains_xy(self._area, left, top))

        def burn(geometry: shapely.Geometry) -> NDArray[np.uint8]:
            padded = window.height + 2, window.width + 2
            origin = Affine.translation(left - 1, top - 1)
            return rasterize([geometry], padded, transform=origin, all_touched=True, dtype="uint8")

        touched = burn(shapely.clip_by_rect(self._area, *surroundings))[1:-1, 1:-1].astype(bool)
        # GDAL misses some cells that the outline only grazes, so those near it get an exact test.
        rows, columns = np.nonzero(maximum_filter(burn(outline), size=3)[1:-1, 1:-1])
        x, y, margin = left + columns, top + rows, self._margin
        cells = shapely.box(x - margin, y - margin, x + 1 + margin, y + 1 + margin)
        touched[rows, columns] = shapely.intersects(self._area, cells)
        return touched
