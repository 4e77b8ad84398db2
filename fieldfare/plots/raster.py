"""A map as a small picture, with a key and no coordinates."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from pyproj import CRS

from fieldfare.plots.base import WIDTH, legend_below, render
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.legends import Legend
from fieldfare.rasters.source import open_raster

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PIXELS = 600


def picture_shape(grid: Grid) -> tuple[int, int]:
    """Return the rows and columns that are enough to draw a grid."""
    step = max(1, max(grid.height, grid.width) / _PIXELS)
    return math.ceil(grid.height / step), math.ceil(grid.width / step)


def raster_picture(path: Path, legend: Legend, *, top: float | None = None) -> bytes:
    with open_raster(path) as raster:
        grid = Grid.of(raster)
        values = raster.read(1, out_shape=picture_shape(grid), masked=True)
    return map_picture(values, grid, legend, top=top)


def map_picture(values: NDArray, grid: Grid, legend: Legend, *, top: float | None = None) -> bytes:
    """Return a PNG of values that span the grid. A ramp spans 0 to `top`, or their range."""
    left, upper = grid.transform.c, grid.transform.f
    right, bottom = grid.transform @ (grid.width, grid.height)
    latitude = (bottom + upper) / 2 if CRS(grid.crs).is_geographic else 0
    aspect = 1 / math.cos(math.radians(latitude))

    def draw(axes: Axes) -> None:
        from matplotlib.colors import LinearSegmentedColormap, ListedColormap

        extent = left, right, bottom, upper
        shown = np.ma.masked_invalid(values)
        image = axes.imshow(shown, extent=extent, aspect=aspect, interpolation="nearest")
        axes.set(xlim=sorted((left, right)), ylim=sorted((bottom, upper)))
        axes.set_axis_off()
        if legend.ramp:
            image.set_cmap(LinearSegmentedColormap.from_list("", legend.colours))
            if top:
                image.set_clim(0, top)
            axes.figure.colorbar(image, location="bottom", shrink=0.7, aspect=30)
        else:
            image.set(cmap=ListedColormap(legend.colours), clim=(-0.5, len(legend.colours) - 0.5))
            for label, colour in legend.entries:
                axes.fill([], [], color=colour, label=label)
            legend_below(axes, columns=4)

    tallness = abs((upper - bottom) / (right - left)) * aspect
    return render(draw, height=0.6 + WIDTH * min(max(tallness, 0.4), 1.3), format="png")
