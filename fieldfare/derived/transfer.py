"""A stored model on other layers: those of another area, or of a future climate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from fieldfare.derived.units import unit_warnings
from fieldfare.errors import InputError
from fieldfare.novelty.maps import Novelty, map_novelty, training_reference
from fieldfare.progress import Progress, part_of, silent
from fieldfare.rasters.drawing import CODES, NUMBERS, drawing
from fieldfare.rasters.stack import Layer, LayerStack
from fieldfare.suitability.projection import project
from fieldfare.suitability.storage import load_ensemble

NEVER, LOST, GAINED, KEPT = range(4)


@dataclass(frozen=True)
class Change:
    """Counts of the cells that both maps cover."""

    never: int
    lost: int
    gained: int
    kept: int
    gained_novel: int  # gained where the conditions are novel
    no_longer_mapped: int


@dataclass(frozen=True)
class Transfer:
    mapped: int
    suitable: int
    members: int
    replaced: list[str]  # of the layers that the model uses
    novelty: Novelty
    change: Change | None
    warnings: list[str]


def transfer(
    model_dir: Path,
    home: LayerStack,
    out_dir: Path,
    *,
    elsewhere: Sequence[Layer] | None = None,
    future: Sequence[Layer] = (),
    progress: Progress = silent,
) -> Transfer:
    """Write a model's three rasters and its novelty. `home` has the layers that trained it.

    `elsewhere` are another area's layers. Those of `future` replace the ones of the same name,
    and add `change.tif` and `difference.tif`.
    """
    ensemble = load_ensemble(model_dir)
    present = _named_as(ensemble.layers, home.layers if elsewhere is None else elsewhere)
    if missing := [name for name in ensemble.layers if name not in present]:
        raise InputError(
            f"The model needs layers that are missing: {', '.join(missing)}. "
            "Add them under those names."
        )
    replacing = _named_as(list(present), future)
    replacing = {name: layer for name, layer in replacing.items() if name in present}
    replaced = [name for name in ensemble.layers if name in replacing]
    with LayerStack((present | replacing).values()) as stack, TemporaryDirectory() as scratch:
        counts = project(ensemble, stack, out_dir, progress=part_of(progress, 0, 0.45))
        novelty = map_novelty(model_dir, stack, out_dir, progress=part_of(progress, 0.45, 0.55))
        new_layers = replaced if elsewhere is None else ensemble.layers
        reference = training_reference(model_dir, ensemble)
        warnings = unit_warnings(ensemble, reference, home, stack, new_layers)
        change = None
        if future:
            before = model_dir if elsewhere is None else Path(scratch)
            if elsewhere is not None:
                with LayerStack(present.values()) as today:
                    project(ensemble, today, before, progress=part_of(progress, 0.55, 0.95))
            change = _map_change(before, out_dir)
    members = len(ensemble.members)
    return Transfer(counts.mapped, counts.suitable, members, replaced, novelty, change, warnings)


def _named_as(names: Sequence[str], layers: Sequence[Layer]) -> dict[str, Layer]:
    """Key layers by name, in the spelling of `names` where only capitals differ."""
    spelling = {name.casefold(): name for name in names}
    renamed = [replace(each, name=spelling.get(each.name.casefold(), each.name)) for each in layers]
    return {layer.name: layer for layer in renamed}


def _map_change(before: Path, after: Path) -> Change:
    paths = [
        *(folder / f"{n}.tif" for n in ("suitable", "suitability") for folder in (before, after)),
        after / "mess.tif",
    ]
    counts, gained_novel, no_longer_mapped = np.zeros(4, np.int64), 0, 0
    with (
        LayerStack(Layer(str(path), path) for path in paths) as stack,
        drawing(after, stack.grid, {"change": CODES, "difference": NUMBERS}) as draw,
    ):
        for window in stack.grid.windows():
            values = stack.read(window)
            mapped = np.isfinite(values).all(axis=0)
            was, will_be, old, new, mess = values[:, mapped]
            change = (LOST * was + GAINED * will_be).astype(np.uint8)
            draw(window, mapped, change=change, difference=new - old)
            counts += np.bincount(change, minlength=4)
            gained_novel += int(np.sum((change == GAINED) & (mess < 0)))
            no_longer_mapped += int(np.sum(np.isfinite(values[0]) & ~mapped))
    never, lost, gained, kept = counts.tolist()
    return Change(never, lost, gained, kept, gained_novel, no_longer_mapped)
