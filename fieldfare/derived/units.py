"""Spotting a layer that is not in the units, or the class codes, that trained a model."""

from collections.abc import Iterable

import numpy as np

from fieldfare.novelty.mess import Reference
from fieldfare.rasters.stack import LayerStack
from fieldfare.suitability.ensemble import Ensemble

_SAMPLE_CELLS = 20_000
_MOSTLY = 0.5
# Inches in place of millimetres may all lie inside the training range, at its foot.
_SIZE_RATIO = 3


def unit_warnings(
    ensemble: Ensemble,
    reference: Reference,
    home: LayerStack,
    target: LayerStack,
    names: Iterable[str],
) -> list[str]:
    """Name each layer that is mostly novel in `target`, or of another size than at `home`."""
    known, given = (
        stack.subset(ensemble.layers).sample(stack.random_cells(_SAMPLE_CELLS, seed=0))
        for stack in (home, target)
    )
    warnings = []
    for name in names:
        column = ensemble.layers.index(name)
        old, new = known[:, column], given[:, column]
        novel = np.mean(reference.similarity(column, new) < 0)
        smaller, larger = sorted([np.abs(old).mean(), np.abs(new).mean()])
        if name in ensemble.classes:
            if novel > _MOSTLY:
                warnings.append(
                    f"{name} has classes that training never saw in {novel:.0%} of the cells. "
                    "Check that it uses the same codes."
                )
        elif novel > _MOSTLY or larger > _SIZE_RATIO * smaller:
            warnings.append(
                f"{name} runs from {new.min():,.2f} to {new.max():,.2f}, but the model was trained "
                f"where it runs from {old.min():,.2f} to {old.max():,.2f}. "
                "Check its units. If they are right, the model is on unfamiliar ground."
            )
    return warnings
