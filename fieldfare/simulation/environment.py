"""Climate, soil and canopy, which follow from the terrain."""

from enum import IntEnum

import numpy as np
from scipy.ndimage import gaussian_filter
from scipy.special import expit

from fieldfare.simulation.fields import Field, Mask, noise, standardised
from fieldfare.simulation.island import Island
from fieldfare.simulation.settlement import Settlement

LAPSE_RATE = 6.5 / 1000  # °C for each metre of height
NORTHWARD_COOLING = 0.9 / 100_000  # °C for each metre
LIMESTONE_SHARE = 0.08


class Soil(IntEnum):
    ALLUVIUM = 1
    BROWN_EARTH = 2
    PEAT = 3
    SCREE = 4
    LIMESTONE = 5


def make_layers(
    rng: np.random.Generator, island: Island, elevation: Field, slope: Field, settlement: Settlement
) -> dict[str, Field]:
    """Return each layer by name: metres, degrees, °C, mm a year, per cent, metres and `Soil`."""

    def patches(smoothness: float) -> Field:
        return noise(rng, elevation.shape, smoothness=smoothness)

    temperature = 14 - LAPSE_RATE * elevation - NORTHWARD_COOLING * island.y + 0.3 * patches(2)
    rain = 1150 * np.exp(0.42 * _wetness(island, elevation) + 0.04 * patches(2))

    soil = np.select(
        [
            _limestone(island, rain, settlement, patches(1.4)),
            elevation + 90 * patches(1.3) > 1050,
            (rain * np.exp(0.12 * patches(1.3)) > 1500) & (slope < 5),
            elevation + 25 * patches(1.5) < 45,
        ],
        [Soil.LIMESTONE, Soil.SCREE, Soil.PEAT, Soil.ALLUVIUM],
        Soil.BROWN_EARTH,
    )

    below_tree_line = expit((temperature - 6.5) * 1.5)
    cleared = np.exp(-settlement.town_distance.min(axis=0) / 3500) + np.exp(-elevation / 70)
    growth = 0.9 + 2.2 * np.log(rain / 1000) - 2.6 * cleared + 1.1 * patches(1.25)
    canopy = 95 * below_tree_line * expit(growth - 1.5 * (soil == Soil.LIMESTONE))
    return {
        "elevation": elevation,
        "slope": slope,
        "temperature": temperature,
        "rain": rain,
        "canopy": canopy,
        "road_distance": settlement.road_distance,
        "soil": soil.astype(float),
    }


def _wetness(island: Island, elevation: Field) -> Field:
    """The west wind drops rain as it climbs, and is dry behind the highest ground it crossed."""
    ground = gaussian_filter(elevation, 1200 / island.cell_size)
    shelter = np.maximum.accumulate(ground, axis=1) - ground
    shadow = gaussian_filter(shelter, 3500 / island.cell_size)
    return standardised(0.45 * ground - shadow - island.x / 120, island.land)


def _limestone(island: Island, rain: Field, settlement: Settlement, raggedness: Field) -> Mask:
    """One outcrop, around the driest town."""
    distance = settlement.town_distance[rain.flat[settlement.towns].argmin()]
    distance = distance * np.exp(0.3 * raggedness)
    return distance < np.quantile(distance[island.land], LIMESTONE_SHARE)
