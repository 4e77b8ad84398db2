"""The card's maps. None shows a report."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fieldfare.card.blocks import Picture
from fieldfare.diagnostics.stored import StoredModel
from fieldfare.novelty.maps import training_reference
from fieldfare.plots.base import BAD
from fieldfare.plots.raster import map_picture, picture_shape, raster_picture
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.legends import LEGENDS, RISK_STYLES, VIRIDIS, Legend
from fieldfare.rasters.stack import LayerStack

OpenLayers = Callable[[], LayerStack]
_DISAGREEMENT = Legend("Disagreement", VIRIDIS, ("0", "0.5"), ramp=True)
_NOVEL = Legend("Novel conditions", (LEGENDS["suitable"].colours[0], BAD), ("Familiar", "Novel"))


def stored_maps(folder: Path, *, members: int = 0, risk: bool = False) -> list[Picture]:
    """A map with no members has no votes, and its suitability may be on any scale."""

    def picture(name: str, caption: str, legend: Legend, top: float | None = None) -> Picture:
        draw = partial(raster_picture, folder / f"{name}.tif", legend, top=top)
        return Picture(
            name, f"Map: {legend.title.lower()}", draw, f"{legend.title}: {caption}", "png"
        )

    verdicts, scores = (LEGENDS[RISK_STYLES[s] if risk else s] for s in ("suitable", "suitability"))
    pictures = [
        picture("suitable", "where the map's rule holds.", verdicts),
        picture("suitability", "higher is likelier.", scores, 1 if members else None),
    ]
    if members:
        shades = np.linspace(0, len(VIRIDIS) - 1, members + 1).round().astype(int)
        votes = replace(
            LEGENDS["votes"],
            colours=tuple(VIRIDIS[shade] for shade in shades),
            labels=tuple(map(str, range(members + 1))),
        )
        pictures.append(picture("votes", "how many members mark a cell.", votes))
    return pictures


def pictured_cells(grid: Grid) -> NDArray[np.int64]:
    """Return the cell under each pixel of the maps of doubt, row by row."""
    rows, columns = (
        ((np.arange(pixels) + 0.5) * side / pixels).astype(np.int64)
        for pixels, side in zip(picture_shape(grid), (grid.height, grid.width), strict=True)
    )
    return (rows[:, None] * grid.width + columns).ravel()


def doubt_maps(model: StoredModel, open_layers: OpenLayers) -> list[Picture]:
    def spread(values: NDArray[np.float32]) -> NDArray:
        return np.std(list(model.ensemble.predict_members(values).values()), axis=0)

    def is_novel(values: NDArray[np.float32]) -> NDArray:
        return training_reference(model.folder, model.ensemble).is_novel(values)

    def draw(value_of: Callable[[NDArray], NDArray], legend: Legend) -> bytes:
        """Predict one cell for each pixel, so that a large area costs no more predictions."""
        with open_layers() as stack:
            grid, values = stack.grid, stack.sample_and_keep(pictured_cells(stack.grid))
            names = [layer.name for layer in stack.layers]
        mapped, shown = np.isfinite(values).all(axis=1), np.full(len(values), np.nan)
        shown[mapped] = value_of(values[mapped][:, [*map(names.index, model.ensemble.layers)]])
        return map_picture(shown.reshape(picture_shape(grid)), grid, legend, top=0.5)

    return [
        Picture(
            "disagreement",
            "Map: disagreement between members",
            partial(draw, spread, _DISAGREEMENT),
            "Disagreement: the standard deviation of the members' suitability.",
            "png",
        ),
        Picture(
            "novel",
            "Map: novel conditions",
            partial(draw, is_novel, _NOVEL),
            "Novel conditions: a value or a class that training never met (MESS below 0).",
            "png",
        ),
    ]
