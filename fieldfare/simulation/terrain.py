"""Mountains carved by rivers."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_edt, gaussian_filter
from scipy.sparse.csgraph import dijkstra
from scipy.special import expit

from fieldfare.simulation.fields import Field, neighbours, noise, travel_graph
from fieldfare.simulation.island import Island

HIGH_GROUND_METRES = 1500  # The highest hundredth of the island lies above this.
EROSION_ROUNDS = 14
CONCAVITY = 0.45


def make_elevation(rng: np.random.Generator, island: Island) -> Field:
    """Let each stream settle to a gradient that rises with uplift and falls with its catchment."""
    land = island.land
    inland = distance_transform_edt(land)
    inland /= inland.max()
    ranges = expit(7 * (inland - 0.42) + 1.1 * noise(rng, land.shape, smoothness=2.2))
    uplift = ((0.05 + ranges) * np.exp(0.25 * noise(rng, land.shape, smoothness=1))).ravel()

    # Distance from the sea over rough ground has no pits, so every cell drains.
    roughness = np.exp(noise(rng, land.shape, smoothness=1))
    height = dijkstra(travel_graph(roughness), indices=np.flatnonzero(~land), min_only=True)
    cells = np.flatnonzero(land)
    around, lengths = neighbours(land.shape)
    around = around[cells]
    for _ in range(EROSION_ROUNDS):
        # Chance in the choice of way keeps streams from running straight along the grid.
        fall = (height[cells, None] - height[around]) / lengths * rng.uniform(0.4, 1, around.shape)
        way = fall.argmax(axis=1)
        downstream = np.full(land.size + 1, land.size)
        downstream[cells] = around[np.arange(len(cells)), way]
        jumps = _jumps(downstream)
        catchment = np.ones(len(downstream))
        for jump in jumps:
            catchment += np.bincount(jump, catchment, len(downstream))
        height = np.zeros(len(downstream))
        height[cells] = uplift[cells] * lengths[way] / catchment[cells] ** CONCAVITY
        for jump in jumps:
            height += height[jump]

    elevation = gaussian_filter(height[:-1].reshape(land.shape), 0.7)
    return elevation * HIGH_GROUND_METRES / np.quantile(elevation[land], 0.99)


def slope_degrees(elevation: Field, cell_size: float) -> Field:
    return np.degrees(np.arctan(np.hypot(*np.gradient(elevation, cell_size))))


def _jumps(downstream: NDArray[np.int64]) -> list[NDArray[np.int64]]:
    """Return the cell 1, 2, 4... steps downstream, until all reach the last entry, the ocean.

    Summing along whole rivers then takes a handful of array operations.
    """
    jumps = []
    while (downstream != downstream[-1]).any():
        jumps.append(downstream)
        downstream = downstream[downstream]
    return jumps
