"""Warnings of layers that would leave much of an area without a map."""

from collections.abc import Sequence

import numpy as np
from django.utils.translation import gettext as _

from models_app.models import Layer

MUCH = 0.05
# A layer's gaps below this share are not worth naming as part of a joint loss.
LITTLE = 0.005


def blank_share(layers: Sequence[Layer]) -> float:
    """Return the share of the area where some layer has no value, from a sample of its cells."""
    largest = max((layer.missing_share for layer in layers), default=0)
    sampled = [layer for layer in layers if layer.sampled_cells]
    if not sampled:
        return largest
    gaps = np.bitwise_or.reduce([np.frombuffer(layer.gaps, np.uint8) for layer in sampled])
    return max(largest, int(np.bitwise_count(gaps).sum()) / sampled[0].sampled_cells)


def gap_warning(layer: Layer) -> str | None:
    if layer.missing_share < MUCH:
        return None
    if layer.is_mask:
        text = _("The mask %(layer)s leaves %(share)s of the area out of every new map.")
    else:
        text = _(
            "%(layer)s has no value in %(share)s of the area, so every new map will be blank "
            "there. Remove it, or add a file that covers more. Add tiles together, as one mosaic."
        )
    return text % {"layer": layer, "share": f"{layer.missing_share:.0%}"}


def gap_warnings(layers: Sequence[Layer]) -> list[str]:
    """Name each layer that blanks much of the area, and those that do so together."""
    warnings = [warning for layer in layers if (warning := gap_warning(layer))]
    share = blank_share(layers)
    gappy = sorted(layers, key=lambda layer: -layer.missing_share)
    if share >= MUCH and share > gappy[0].missing_share + 2 * LITTLE:
        named = [layer for layer in gappy if layer.missing_share >= LITTLE] or gappy[:5]
        text = _("Together, the gaps in %(layers)s leave about %(share)s of the area blank.")
        warnings.append(text % {"layers": ", ".join(map(str, named)), "share": f"{share:.0%}"})
    return warnings
