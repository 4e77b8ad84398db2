"""An invented predator, the people and herds that it lives among, and its attacks."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from fieldfare.simulation.fields import Field, noise
from fieldfare.simulation.reports import Volunteers
from fieldfare.simulation.settlement import Settlement
from fieldfare.simulation.species import Layers, Species


@dataclass(frozen=True)
class Predator:
    species: Species
    layers: tuple[Path, ...]  # of human pressure
    records: Path  # its sightings and, marked as harm, its attacks


def _cover(layers: Layers) -> Field:
    return expit((layers["canopy"] - 40) / 5)


def _herds_near_cover(layers: Layers) -> Field:
    """It takes stock that grazes beside the forest, away from the lights."""
    herds = expit((layers["livestock"] - 22) / 1.5)
    return _cover(layers) * herds * expit((20 - layers["night_lights"]) / 3)


PREDATOR = Species(
    "Pseudopardus insularis",
    "Island leopard",
    "Mammals",
    "A grey cat as large as a sheepdog, with dark rosettes. Its tracks show no claws.",
    (1, 12),
    _cover,
    early_reports=150,
    later_reports=50,
)
ATTACKS = replace(PREDATOR, niche=_herds_near_cover, early_reports=90, later_reports=130)


def pressure_layers(
    rng: np.random.Generator, settlement: Settlement, slope: Field
) -> dict[str, Field]:
    """Return head of livestock for each km², and the brightness of the night from 0 to 63."""
    town_distance = settlement.town_distance.min(axis=0)
    pasture = np.exp(-town_distance / 14_000 - slope / 25)
    glow = np.exp(-town_distance / 1800) + 0.1 * np.exp(-settlement.road_distance / 400)
    return {
        "livestock": 45 * pasture * np.exp(0.45 * noise(rng, slope.shape, smoothness=1.6)),
        "night_lights": 63 * np.minimum(glow, 1),
    }


def predator_records(volunteers: Volunteers) -> pd.DataFrame:
    sightings = volunteers.records([PREDATOR], prefix="SEEN").assign(harm=False)
    attacks = volunteers.records([ATTACKS], prefix="KILL")
    return pd.concat([sightings, attacks.assign(harm=True, notes="A sheep killed at night.")])
