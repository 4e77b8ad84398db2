"""The simulated landscape as the files that a manager would bring."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
import shapely
from shapely.geometry import mapping

from fieldfare.errors import InputError
from fieldfare.rasters.cog import cog_writer
from fieldfare.simulation.environment import make_layers
from fieldfare.simulation.fields import Field
from fieldfare.simulation.island import Island, make_island
from fieldfare.simulation.predator import PREDATOR, Predator, predator_records, pressure_layers
from fieldfare.simulation.reports import EARLY_YEARS, LATER_YEARS, Sighting, Volunteers
from fieldfare.simulation.settlement import settle
from fieldfare.simulation.species import FAILING, GOOD, RARE, SPECIES, Species
from fieldfare.simulation.terrain import make_elevation, slope_degrees

CATEGORICAL = ("soil",)
MIN_SIDE = 60


@dataclass(frozen=True)
class Scenario:
    boundary: Path
    regions: Path
    roads: Path
    layers: tuple[Path, ...]
    records: Path
    categorical: tuple[str, ...]
    cell_size: float
    cutoff: date
    retrain_cutoff: date
    species: tuple[Species, ...]
    good: str  # Trained up to `cutoff`, its map passes the field test.
    failing: str  # Its map fails until it is retrained up to `retrain_cutoff`.
    rare: str  # It has too few early reports for the full ensemble.
    pending: tuple[Sighting, ...]  # These are not in `records`.
    predator: Predator  # Its files are apart, for a risk map.


def simulate(out_dir: Path, *, seed: int = 1, side: int = 300) -> Scenario:
    """Write an island about 75 km and `side` cells across. A smaller side means larger cells."""
    if side < MIN_SIDE:
        raise InputError(f"The simulated island needs at least {MIN_SIDE} cells a side.")
    rng = np.random.default_rng(seed)
    island = make_island(rng, side)
    elevation = make_elevation(rng, island)
    slope = slope_degrees(elevation, island.cell_size)
    settlement = settle(rng, island, elevation, slope)
    layers = make_layers(rng, island, elevation, slope, settlement)
    volunteers = Volunteers(rng, island, settlement, layers)

    (predator_rng,) = rng.spawn(1)
    pressure = pressure_layers(predator_rng, settlement, slope)
    herders = Volunteers(predator_rng, island, settlement, layers | pressure)

    out_dir = Path(out_dir)
    scenario = Scenario(
        boundary=out_dir / "boundary.geojson",
        regions=out_dir / "regions.geojson",
        roads=out_dir / "roads.geojson",
        layers=_write_layers(out_dir / "layers", island, layers),
        records=out_dir / "records.csv",
        categorical=CATEGORICAL,
        cell_size=island.cell_size,
        cutoff=date(EARLY_YEARS[-1], 12, 31),
        retrain_cutoff=date(LATER_YEARS[1], 12, 31),
        species=SPECIES,
        good=GOOD.name,
        failing=FAILING.name,
        rare=RARE.name,
        pending=volunteers.pending(),
        predator=Predator(
            PREDATOR,
            _write_layers(out_dir / "pressure", island, pressure),
            out_dir / "predator.csv",
        ),
    )
    _write_geojson(scenario.boundary, {"Simulated island": island.boundary})
    _write_geojson(scenario.regions, settlement.districts)
    _write_geojson(scenario.roads, settlement.roads)
    volunteers.records().to_csv(scenario.records, index=False)
    predator_records(herders).to_csv(scenario.predator.records, index=False)
    return scenario


def _write_layers(folder: Path, island: Island, layers: Mapping[str, Field]) -> tuple[Path, ...]:
    paths = tuple(folder / f"{name}.tif" for name in layers)
    for path, (name, values) in zip(paths, layers.items(), strict=True):
        with cog_writer(
            path, island.grid, dtype="float32", nodata=np.nan, categorical=name in CATEGORICAL
        ) as output:
            output.write(np.where(island.mapped, values, np.nan).astype(np.float32), 1)
    return paths


def _write_geojson(path: Path, geometries: Mapping[str, shapely.Geometry]) -> None:
    features = [
        {
            "type": "Feature",
            "properties": {"name": name},
            "geometry": mapping(shapely.orient_polygons(geometry)),
        }
        for name, geometry in geometries.items()
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
