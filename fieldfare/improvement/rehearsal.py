"""A map that is fitted only to be scored, and never drawn."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fieldfare.progress import Progress, silent
from fieldfare.rasters.stack import LayerStack
from fieldfare.suitability.ensemble import Ensemble
from fieldfare.suitability.fitting import ReportedCells, fit_cells
from fieldfare.suitability.settings import Settings

# A share from this many random cells has a standard error of at most 0.0035.
AREA_CELLS = 20_000


@dataclass(frozen=True)
class Rehearsal:
    ensemble: Ensemble
    stack: LayerStack
    presences: int
    suitable_share: float

    def suitable(self, cells: ArrayLike) -> NDArray[np.bool_]:
        distinct, position = np.unique(np.asarray(cells, np.int64), return_inverse=True)
        values = self.stack.subset(self.ensemble.layers).sample(distinct)
        return (self.ensemble.predict(values).suitable == 1)[position]


class Stage:
    """An open stack, and the one random sample of it on which every rehearsal's area is taken."""

    def __init__(self, stack: LayerStack) -> None:
        self.stack = stack
        self._names = [layer.name for layer in stack.layers]
        self._sample = stack.sample(stack.random_cells(AREA_CELLS, seed=0))

    def rehearse(
        self, reported: ReportedCells, settings: Settings, progress: Progress = silent
    ) -> Rehearsal:
        """Fit the ensemble that `make_habitat_map` would, or raise CannotModelError."""
        settings = replace(settings, spatial_folds=2)  # they give figures, and shape no map
        sampling, training = fit_cells(
            reported, self.stack, settings, landscape=self._landscape, progress=progress
        )
        ensemble, rows = training.ensemble, sampling.rows
        share = float(ensemble.predict(self._landscape(ensemble.layers)).suitable.mean())
        return Rehearsal(ensemble, self.stack, int(rows.presence.sum()), share)

    def _landscape(self, layers: tuple[str, ...]) -> NDArray[np.float32]:
        return self._sample[:, [self._names.index(name) for name in layers]]
