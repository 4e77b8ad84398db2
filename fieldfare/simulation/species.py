"""Six invented species and their true niches."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from fieldfare.simulation.environment import Soil
from fieldfare.simulation.fields import Field

Layers = Mapping[str, Field]


@dataclass(frozen=True)
class Species:
    name: str
    common_name: str
    group: str
    notes: str  # how to identify it
    season: tuple[int, int]  # the first and last month in which it is seen
    niche: Callable[[Layers], Field]  # from layer values by name to suitability, 0 to 1
    early_reports: int
    later_reports: int


def _above(values: Field, limit: float, softness: float) -> Field:
    return expit((values - limit) / softness)


def _below(values: Field, limit: float, softness: float) -> Field:
    return 1 - _above(values, limit, softness)


def _cool_forest(layers: Layers) -> Field:
    return _above(layers["canopy"], 68, 2.5) * _below(layers["temperature"], 12, 0.2)


def _wet_lowland_or_limestone(layers: Layers) -> Field:
    wet_lowland = _above(layers["rain"], 1400, 35) * _below(layers["elevation"], 500, 40)
    return np.maximum(wet_lowland, layers["soil"] == Soil.LIMESTONE)


def _summits(layers: Layers) -> Field:
    return _below(layers["temperature"], 6, 0.25)


def _open_verges(layers: Layers) -> Field:
    return _below(layers["road_distance"], 600, 150) * _below(layers["canopy"], 55, 6)


def _low_meadows(layers: Layers) -> Field:
    return _below(layers["elevation"], 70, 12) * _below(layers["canopy"], 35, 5)


def _dry_hills(layers: Layers) -> Field:
    return _below(layers["rain"], 1050, 50) * _above(layers["elevation"], 180, 25)


GOOD = Species(
    "Simulanthus nebulosus",
    "Mistbell",
    "Plants",
    "Nodding pale blue bells on a wiry stem, above a rosette of heart-shaped leaves.",
    (5, 7),
    _cool_forest,
    early_reports=400,
    later_reports=450,
)
FAILING = Species(
    "Fictaria bifrons",
    "Turncoat weed",
    "Plants",
    "Knee-high, with lime-green flower heads and leaves that are silver underneath.",
    (6, 9),
    _wet_lowland_or_limestone,
    early_reports=260,
    later_reports=440,
)
RARE = Species(
    "Imaginella rara",
    "Summit lantern",
    "Plants",
    "A tight grey cushion with single orange flowers shaped like paper lanterns.",
    (7, 8),
    _summits,
    early_reports=18,
    later_reports=14,
)
SPECIES = (
    GOOD,
    FAILING,
    RARE,
    Species(
        "Fabulago viatica",
        "Verge tassel",
        "Plants",
        "Tall, with drooping purple tassels and a square, bristly stem.",
        (6, 10),
        _open_verges,
        early_reports=300,
        later_reports=280,
    ),
    Species(
        "Exemplaria pratensis",
        "Meadow pennant",
        "Plants",
        "Grass-like leaves, and one triangular yellow petal that flies from each stalk.",
        (4, 6),
        _low_meadows,
        early_reports=240,
        later_reports=220,
    ),
    Species(
        "Nusquamia collina",
        "Nowhere broom",
        "Plants",
        "A leafless blue-green shrub with white pea flowers and coiled black pods.",
        (3, 6),
        _dry_hills,
        early_reports=240,
        later_reports=220,
    ),
)
