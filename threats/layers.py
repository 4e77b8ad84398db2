"""The rasters that predictors are read from."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from django.db import transaction

from fieldfare.errors import InputError
from fieldfare.field_test.scoring import cell_size_m
from fieldfare.progress import Progress, part_of, silent
from fieldfare.rasters.bands import checksum
from fieldfare.rasters.cog import cog_writer
from fieldfare.rasters.drawing import windows_with_progress
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.source import open_raster, read_stored, true_values
from fieldfare.threat.layers import ThreatLayer, find_layers
from jobs.files import local_path, new_folder, storing
from models_app.layers.storing import MAX_LAYERS_AT_ONCE, check_name
from models_app.models import Layer
from occurrences.locks import Lock
from threats.models import WorldLayer

# The world at 15 seconds of arc has 3.7 billion.
MOST_CELLS = 4 * 10**9


def world_layers_add(
    *,
    files: Sequence[Path],
    categorical: Collection[str] = (),
    continuous: Collection[str] = (),
    crs: str | None = None,
    trusted: bool = False,
    progress: Progress = silent,
) -> list[WorldLayer]:
    """Store all the files or none. Each replaces the layer of its name. No upload is `trusted`."""
    with TemporaryDirectory() as scratch, ExitStack() as stored:
        progress(0, "Reading the files")
        kept = WorldLayer.objects.filter(in_use=True, categorical=True).values_list(
            "name", flat=True
        )
        numbers = {name.casefold() for name in continuous}
        classes = [*categorical, *(name for name in kept if name.casefold() not in numbers)]
        found = find_layers(
            files,
            Path(scratch),
            categorical=classes,
            continuous=continuous,
            crs=crs,
            trusted=trusted,
        )
        _check_names(found, [*categorical, *continuous])
        layers, copy = [], Path(scratch, "layer.tif")
        for done, source in enumerate(found):
            step = part_of(progress, done / len(found), (done + 1) / len(found))
            size = _copy(source, copy, step)
            facts = {"name": source.name, "categorical": source.categorical, "cell_size_m": size}
            layer = WorldLayer(**facts, sha256=checksum([copy]))
            if same := WorldLayer.objects.filter(**facts, sha256=layer.sha256).first():
                layer = same
            else:
                (layer.file,) = stored.enter_context(storing([copy], new_folder("world-layers")))
            layers.append(layer)
        with transaction.atomic():
            Lock.THREATS.hold()
            for layer in layers:
                WorldLayer.objects.filter(name__iexact=layer.name).update(in_use=False)
                layer.in_use = True
                layer.save()
    return layers


def layers_to_read(world: Iterable[WorldLayer], of_areas: Iterable[Layer]) -> list[ThreatLayer]:
    """Areas' layers of one name become tiles of one layer."""
    layers: list[WorldLayer | Layer] = [*world, *sorted(of_areas, key=lambda layer: layer.pk)]
    return [ThreatLayer(each.name, local_path(each.file), each.categorical) for each in layers]


def _check_names(layers: Sequence[ThreatLayer], marked: Iterable[str]) -> None:
    if len(layers) > MAX_LAYERS_AT_ONCE:
        raise InputError(
            f"That makes {len(layers):,} layers, and the limit is {MAX_LAYERS_AT_ONCE}."
        )
    names = [layer.name for layer in layers]
    for name in names:
        check_name(name)
    for name in marked:
        if name.casefold() not in map(str.casefold, names):
            raise InputError(f"No layer is named {name}. There are: {', '.join(names)}.")


def _copy(layer: ThreatLayer, path: Path, progress: Progress) -> float:
    """Write one band as a GeoTIFF that needs no other file, and return its cell size."""
    with open_raster(layer.path, crs=layer.crs) as source:
        grid, has_values = Grid.of(source), False
        if grid.width * grid.height > MOST_CELLS:
            raise InputError(f"{layer.name} has more than {MOST_CELLS:,} cells. Use a coarser one.")
        with cog_writer(
            path, grid, dtype="float32", nodata=np.nan, categorical=layer.categorical
        ) as copy:
            for window in windows_with_progress(grid, progress, f"Storing {layer.name}"):
                stored = read_stored(source, window, band=layer.band)
                values = true_values(source, *stored, band=layer.band, dtype=np.float32)
                if not np.isnan(values).all():
                    has_values = True
                    copy.write(values, 1, window=window)
    if not has_values:
        raise InputError(f"{layer.name} has no value in any cell.")
    return cell_size_m(grid)
