"""Where volunteers go, and what they report."""

import datetime
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import shapely

from fieldfare.simulation.environment import Soil
from fieldfare.simulation.fields import Field
from fieldfare.simulation.island import Island
from fieldfare.simulation.settlement import Settlement
from fieldfare.simulation.species import SPECIES, Layers, Species

EARLY_YEARS = range(2016, 2022)
LATER_YEARS = range(2022, 2026)
# The limestone was closed to visitors in the early years. It then drew this share of outings.
LATER_LIMESTONE_SHARE = 0.3
VOLUNTEERS_IN_A_TOWN = 5
UNVERIFIED_SHARE = 0.05
IMPRECISE_SHARE = 0.02
DUPLICATED_SHARE = 0.01
PENDING_OF_A_SPECIES = 3
PENDING_NOTES = (
    "A few plants beside the path.",
    "One large patch, in full flower.",
    "A single plant. Not certain of the leaves.",
    "Scattered over about twenty metres.",
    "Several seedlings around an older plant.",
)


class Sighting(NamedTuple):
    taxon: str
    longitude: float
    latitude: float
    date: datetime.date
    notes: str


class Volunteers:
    """A species is reported in proportion to its niche times the effort spent in each cell."""

    def __init__(
        self, rng: np.random.Generator, island: Island, settlement: Settlement, layers: Layers
    ) -> None:
        self._rng, self._island, self._layers = rng, island, layers
        self._nearest_town = settlement.town_distance.argmin(axis=0)
        near_road = 0.01 + np.exp(-settlement.road_distance / 700)
        near_home = 0.5 + np.exp(-settlement.town_distance.min(axis=0) / 5000)
        effort = island.land * near_road * near_home
        limestone = layers["soil"] == Soil.LIMESTONE
        self._early_effort = _shares(effort * ~limestone)
        self._later_effort = (1 - LATER_LIMESTONE_SHARE) * self._early_effort
        self._later_effort += LATER_LIMESTONE_SHARE * _shares(effort * limestone)

    def records(self, of: Sequence[Species] = SPECIES, prefix: str = "SIM") -> pd.DataFrame:
        """Return every report in order of date, with the flaws that real tables have."""
        rng = self._rng
        table = pd.concat(
            self._reports(species, count, effort, years)
            for species in of
            for count, effort, years in [
                (species.early_reports, self._early_effort, EARLY_YEARS),
                (species.later_reports, self._later_effort, LATER_YEARS),
            ]
        )
        unverified = rng.random(len(table)) < UNVERIFIED_SHARE
        table["status"] = np.where(unverified, "unverified", "verified")
        table = pd.concat([table, table.sample(frac=DUPLICATED_SHARE, random_state=rng)])
        table = table.sort_values("date", kind="stable", ignore_index=True)
        table.insert(0, "id", [f"{prefix}-{number:05}" for number in table.index + 1])
        return table

    def pending(self) -> tuple[Sighting, ...]:
        """Return a few more sightings from the last season."""
        sightings = [
            Sighting(
                row["taxon"],
                row["longitude"],
                row["latitude"],
                row["date"],
                str(self._rng.choice(PENDING_NOTES)),
            )
            for species in SPECIES
            for row in self._reports(
                species, PENDING_OF_A_SPECIES, self._later_effort, LATER_YEARS[-1:]
            ).to_dict("records")
        ]
        return tuple(sorted(sightings, key=lambda sighting: sighting.date))

    def _reports(self, species: Species, count: int, effort: Field, years: range) -> pd.DataFrame:
        rng, island = self._rng, self._island
        chance = _shares(effort * species.niche(self._layers))
        cells = rng.choice(chance.size, count, p=chance.ravel())
        imprecise = rng.random(count) < IMPRECISE_SHARE
        accuracy = np.where(
            imprecise, rng.choice([2000, 5000], count), rng.choice([5, 10, 15, 30], count)
        )
        centres = np.column_stack(island.grid.centres(cells))
        reach = np.where(imprecise, accuracy, island.cell_size) * 0.49
        offsets = rng.uniform(-1, 1, (count, 2)) * reach[:, None]
        points, fallback = island.in_degrees(shapely.points([centres + offsets, centres]))
        points = np.where(shapely.contains(island.boundary, points), points, fallback)

        # In each town, a few keen volunteers make most of the reports.
        keenness = _shares(1 / np.arange(1, VOLUNTEERS_IN_A_TOWN + 1))
        volunteers = self._nearest_town.flat[cells] * VOLUNTEERS_IN_A_TOWN + 1
        volunteers += rng.choice(VOLUNTEERS_IN_A_TOWN, count, p=keenness)
        return pd.DataFrame(
            {
                "taxon": species.name,
                "common_name": species.common_name,
                "group": species.group,
                "longitude": shapely.get_x(points),
                "latitude": shapely.get_y(points),
                "date": [self._day(species, year) for year in rng.choice(years, count)],
                "accuracy_m": accuracy,
                "observer": [f"Volunteer {number:02}" for number in volunteers],
            }
        )

    def _day(self, species: Species, year: int) -> datetime.date:
        """Return a day in the species' season, most often near its middle."""
        first, last = species.season
        start = datetime.date(year, first, 1)
        end = datetime.date(year + last // 12, last % 12 + 1, 1)
        return start + (end - start) * self._rng.beta(2, 2)


def _shares(weights: Field) -> Field:
    return weights / weights.sum()
