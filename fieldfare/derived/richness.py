"""Richness: how many taxa find each cell suitable."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fieldfare.errors import InputError
from fieldfare.progress import Progress, silent
from fieldfare.rasters.drawing import COUNTS, drawing, windows_with_progress
from fieldfare.rasters.stack import Layer, LayerStack


@dataclass(frozen=True)
class Richness:
    taxa: list[str]
    mapped: int
    partly_mapped: int  # cells where some of the maps predict nothing
    mean: float
    highest: int


def map_richness(
    maps: Mapping[str, Path], out_dir: Path, *, progress: Progress = silent
) -> Richness:
    """Sum binary maps, by taxon, into `richness.tif`. `predicted.tif` counts those with a value."""
    stack = LayerStack(Layer(name, Path(path)) for name, path in maps.items())
    mapped_cells = partly_mapped = total = highest = 0
    with drawing(out_dir, stack.grid, {"richness": COUNTS, "predicted": COUNTS}) as draw:
        for window in windows_with_progress(stack.grid, progress, "Stacking the maps"):
            richness, predicted = np.zeros((2, window.height, window.width), np.uint16)
            for name in maps:
                # One file at a time, since there may be more taxa than a process may open files.
                with stack.subset([name]) as one:
                    (values,) = one.read(window)
                has_value = ~np.isnan(values)
                if (has_value & (values != 0) & (values != 1)).any():
                    raise InputError(f"The map of {name} must hold only 0 and 1.")
                richness += values == 1
                predicted += has_value
            mapped = predicted > 0
            draw(window, mapped, richness=richness[mapped], predicted=predicted[mapped])
            mapped_cells += int(mapped.sum())
            partly_mapped += int((predicted[mapped] < len(maps)).sum())
            total += int(richness.sum())
            highest = max(highest, int(richness.max()))
    return Richness(list(maps), mapped_cells, partly_mapped, total / max(mapped_cells, 1), highest)
