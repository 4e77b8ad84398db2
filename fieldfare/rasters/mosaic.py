"""Joining tiles before they are resampled, so that their edges leave no seam."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from xml.etree.ElementTree import Element, ElementTree, SubElement

import numpy as np
from affine import Affine
from rasterio.crs import CRS
from rasterio.enums import MaskFlags

from fieldfare.rasters.grid import Grid, apply_affine
from fieldfare.rasters.source import open_raster


@dataclass(frozen=True)
class _Tile:
    grid: Grid
    source: dict[str, object]  # the elements of its ComplexSource

    def corners_in(self, other: _Tile) -> np.ndarray:
        """Return the columns and the rows, in the other's cells, of this tile's diagonal."""
        ends = [0, self.grid.width], [0, self.grid.height]
        return np.array(apply_affine(~other.grid.transform @ self.grid.transform, *ends))

    def lines_up_with(self, other: _Tile) -> bool:
        corners = self.corners_in(other)
        whole = corners[:, :1].round() + np.array([[0, self.grid.width], [0, self.grid.height]])
        same_crs = CRS.from_wkt(self.grid.crs) == CRS.from_wkt(other.grid.crs)
        return same_crs and np.allclose(corners, whole, rtol=0, atol=0.01)


def join_tiles(
    files: Sequence[tuple[Path, str]], band: int, scratch: Path, crs: str | None = None
) -> tuple[Path, ...]:
    """Return a virtual raster for each set of (path, name) whose cells line up.

    Where tiles overlap, the first that has a value gives it.
    """
    groups: list[list[_Tile]] = []
    for path, name in files:
        tile = _read_tile(path, name, band, crs)
        if group := next((group for group in groups if tile.lines_up_with(group[0])), None):
            group.append(tile)
        else:
            groups.append([tile])
    # A message about damage names this file.
    return tuple(_write(group, Path(mkdtemp(dir=scratch)) / "One of the tiles") for group in groups)


def _read_tile(path: Path, name: str, band: int, crs: str | None) -> _Tile:
    with open_raster(path, crs=crs, name=name) as dataset:
        source: dict[str, object] = {
            "SourceFilename": path.absolute(),
            "SourceBand": band,
            "ScaleRatio": dataset.scales[band - 1],
            "ScaleOffset": dataset.offsets[band - 1],
        }
        if (nodata := dataset.nodatavals[band - 1]) is not None:
            source["NODATA"] = nodata
        elif MaskFlags.all_valid not in dataset.mask_flag_enums[band - 1]:
            source["UseMaskBand"] = "true"
        else:
            source["NODATA"] = np.nan
        return _Tile(Grid.of(dataset), source)


def _write(tiles: list[_Tile], path: Path) -> Path:
    corners = np.array([tile.corners_in(tiles[0]) for tile in tiles]).round().astype(int)
    (left, top), (right, bottom) = corners[..., 0].min(axis=0), corners[..., 1].max(axis=0)
    transform = tiles[0].grid.transform @ Affine.translation(left, top)
    root = Element("VRTDataset", rasterXSize=str(right - left), rasterYSize=str(bottom - top))
    SubElement(root, "SRS").text = tiles[0].grid.crs
    SubElement(root, "GeoTransform").text = ",".join(map(str, transform.to_gdal()))
    band = SubElement(root, "VRTRasterBand", dataType="Float32", band="1")
    SubElement(band, "NoDataValue").text = "nan"
    # GDAL paints later sources over earlier ones.
    for tile, (x, y) in zip(tiles[::-1], corners[::-1, :, 0], strict=True):
        source = SubElement(band, "ComplexSource")
        for tag, value in tile.source.items():
            SubElement(source, tag).text = str(value)
        size = {"xSize": str(tile.grid.width), "ySize": str(tile.grid.height)}
        SubElement(source, "SrcRect", size, xOff="0", yOff="0")
        SubElement(source, "DstRect", size, xOff=str(x - left), yOff=str(y - top))
    ElementTree(root).write(path, encoding="utf-8")
    return path
