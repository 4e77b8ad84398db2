"""Making a layer from an area's other layers, or from vector features."""

import hashlib
import json
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from fieldfare.errors import InputError
from fieldfare.progress import Progress, silent
from fieldfare.rasters.align import Target
from fieldfare.rasters.bands import checksum
from fieldfare.rasters.derivations import Derivation
from fieldfare.rasters.derive import derive_layer
from models_app.layers.services import layer_named, open_stack
from models_app.layers.storing import check_name, new_layers
from models_app.models import Layer
from occurrences.areas import shape_of
from occurrences.models import StudyArea


def layer_derive(
    *,
    area: StudyArea,
    derivation: Derivation,
    name: str | None = None,
    trusted: bool = False,
    progress: Progress = silent,
) -> Layer:
    """Store the layer like any other, in place of one of the same name."""
    by_role = {role: layer_named(area, given) for role, given in derivation.layers.items()}
    derivation = replace(derivation, layers={role: layer.name for role, layer in by_role.items()})
    inputs = list(dict.fromkeys(by_role.values()))
    name = (name or derivation.default_name).strip()
    check_name(name)
    if name.casefold() in {layer.name.casefold() for layer in inputs}:
        raise InputError(f"{name} would replace the layer that it is made from. Name it otherwise.")
    with new_layers(area) as batch, open_stack(inputs) if inputs else nullcontext() as stack:
        target = Target(batch.path, area.grid, shape_of(area))
        written = derive_layer(
            derivation, target, stack=stack, name=name, trusted=trusted, progress=progress
        )
        layer = Layer(
            area=area,
            name=name,
            categorical=False,
            is_mask=derivation.is_mask,
            source_name=_described(derivation),
            source_sha256=_digest(derivation, by_role),
        )
        return batch.keep(layer, written, inputs)


def _described(derivation: Derivation) -> str:
    def text(value: object) -> str:
        if isinstance(value, tuple):
            return " ".join(map(str, value))
        return value.name if isinstance(value, Path) else str(value).removesuffix(".0")

    options = (f"{name} = {text(value)}" for name, value in derivation.options.items())
    return f"{derivation.kind} ({', '.join(options)})"


def _digest(derivation: Derivation, by_role: dict[str, Layer]) -> str:
    """It changes with the recipe and with what goes into it, and with nothing else."""
    recipe = derivation.options | {role: layer.source_sha256 for role, layer in by_role.items()}
    if derivation.features:
        recipe["features"] = checksum([derivation.features])
    return hashlib.sha256(
        json.dumps([derivation.kind, recipe], sort_keys=True).encode()
    ).hexdigest()
