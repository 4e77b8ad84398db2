"""A raster as a small picture, with a key and no coordinates."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from fieldfare.plots.base import WIDTH, legend_below, render
from fieldfare.rasters.legends import Legend
from fieldfare.rasters.source import open_raster

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PIXELS = 720


def raster_picture(path: Path, legend: Legend, *, top: float | None = None) -> bytes:
    """Return a PNG. A ramp runs from 0 to `top`, or without one over the raster's own range."""
    with open_raster(path) as raster:
        step = max(1, max(raster.shape) / _PIXELS)
        shape = [math.ceil(side / step) for side in raster.shape]
        values = np.ma.masked_invalid(raster.read(1, out_shape=shape, masked=True))
        left, bottom, right, upper = raster.bounds
        latitude = math.radians((bottom + upper) / 2) if raster.crs.is_geographic else 0
    aspect = 1 / math.cos(latitude)

    def draw(axes: "Axes") -> None:
        from matplotlib.colors import LinearSegmentedColormap, ListedColormap

        image = axes.imshow(
            values, extent=(left, right, bottom, upper), aspect=aspect, interpolation="nearest"
        )
        axes.set(xlim=sorted((left, right)), ylim=sorted((bottom, upper)), title=legend.title)
        axes.set_axis_off()
        if legend.ramp:
            image.set_cmap(LinearSegmentedColormap.from_list("", legend.colours))
            image.set_clim((0, top) if top else (values.min(), values.max()))
            axes.figure.colorbar(image, location="bottom", shrink=0.7, aspect=30)
        else:
            image.set(cmap=ListedColormap(legend.colours), clim=(-0.5, len(legend.colours) - 0.5))
            for label, colour in legend.entries:
                axes.fill([], [], color=colour, label=label)
            legend_below(axes, columns=2 if len(legend.labels) < 4 else 4)

    tallness = abs((upper - bottom) / (right - left)) * aspect
    return render(draw, height=0.8 + WIDTH * min(max(tallness, 0.4), 1.3), format="png")
