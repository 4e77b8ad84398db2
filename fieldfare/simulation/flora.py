"""An invented flora south of the island: specimens, human footprint, and Red List assessments."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from affine import Affine
from scipy.special import expit

from fieldfare.rasters.cog import cog_writer
from fieldfare.rasters.grid import Grid
from fieldfare.simulation.fields import Field, noise

# The open Atlantic, in cells of a tenth of a degree.
GRID = Grid("EPSG:4326", Affine(0.1, 0, -54, 0, -0.1, 36), 260, 200)
# They sort after the island's species.
GENERA = ("Xenofictia", "Xerosomnia", "Xylomythus", "Zephyrodoxa", "Zonofabula", "Zygonulla")
STEMS = "albi atri brevi crassi densi flavi grandi lati longi multi parvi rubri tenui viridi"
ENDINGS = "flora folia spina carpa sperma"
YEARS = range(2006, 2026)
KM_IN_A_DEGREE = 111
UNASSESSED_SHARE, DEFICIENT_SHARE = 0.14, 0.03


@dataclass(frozen=True)
class Flora:
    records: Path
    assessments: Path
    layer: Path
    cutoff: int  # About half of the assessments are later.


def simulate_flora(out_dir: Path, *, taxa: int = 160, seed: int = 1) -> Flora:
    """Write up to 420 taxa. Small ranges are threatened, and so are those under heavy footprint."""
    rng, out_dir = np.random.default_rng(seed), Path(out_dir)
    flora = Flora(
        out_dir / "specimens.csv",
        out_dir / "assessments.csv",
        out_dir / "human_footprint.tif",
        YEARS[len(YEARS) // 2 - 1],
    )
    footprint = 50 * expit(1.5 * noise(rng, (GRID.height, GRID.width), smoothness=2.2) - 0.5)
    with cog_writer(flora.layer, GRID, dtype="float32", nodata=np.nan) as output:
        output.write(footprint.astype(np.float32), 1)

    names = [f"{g} {a}{b}" for g, a, b in product(GENERA, STEMS.split(), ENDINGS.split())]
    names = sorted(rng.choice(names, taxa, replace=False))
    # Narrow endemics crowd into a few centres, and widespread taxa are anywhere.
    narrow = rng.random(taxa) < 0.4
    radius_km = np.exp(rng.normal(np.where(narrow, 3.2, 5.3), 0.5)).clip(max=350)
    corners = (-50, 20), (-32, 32)
    hotspots = rng.uniform(*corners, (4, 2))[rng.integers(4, size=taxa)]
    centres = np.where(narrow[:, None], rng.normal(hotspots, 0.7), rng.uniform(*corners, (taxa, 2)))
    _specimens(rng, names, centres, radius_km).to_csv(flora.records, index=False)
    pressure = footprint.flat[GRID.cells_at(*centres.T)]
    _assessments(rng, names, radius_km, pressure).to_csv(flora.assessments, index=False)
    return flora


def _specimens(
    rng: np.random.Generator, names: list[str], centres: Field, radius_km: Field
) -> pd.DataFrame:
    owner = np.repeat(np.arange(len(names)), 1 + rng.poisson(np.sqrt(radius_km)))
    reach = radius_km[owner] / KM_IN_A_DEGREE * np.sqrt(rng.random(len(owner)))
    offsets = reach * np.exp(2j * np.pi * rng.random(len(owner)))
    return pd.DataFrame(
        {
            "id": [f"HERB-{number:05}" for number in range(1, len(owner) + 1)],
            "taxon": np.array(names)[owner],
            "group": np.where(np.char.startswith(names, "X"), "Ferns", "Orchids")[owner],
            "longitude": (centres[owner, 0] + offsets.real).round(4),
            "latitude": (centres[owner, 1] + offsets.imag).round(4),
            "date": np.datetime64("1975-01-01") + rng.integers(30 * 365, size=len(owner)),
            "voucher": rng.random(len(owner)) < 0.8,
            "status": "verified",
        }
    )


def _assessments(
    rng: np.random.Generator, names: list[str], radius_km: Field, pressure: Field
) -> pd.DataFrame:
    """Assessors know each range only roughly, and a decline shows in no record."""
    extent = np.pi * radius_km**2 * np.exp(rng.normal(0, 0.4, len(names)))
    declining = rng.random(len(names)) < expit((pressure - 42) / 2)
    rules = [
        (rng.random(len(names)) < DEFICIENT_SHARE, "DD", ""),
        (extent < 400, "CR", "B1ab(iii); D"),
        (extent < 5000, "EN", "B1ab(iii)"),
        (extent < 20_000, "VU", "B1ab(iii)"),
        (declining, "VU", "A2c"),
        (extent < 45_000, "NT", ""),
    ]
    applies, categories, criteria = zip(*rules, strict=True)
    table = pd.DataFrame(
        {
            "assessmentId": 1000 + np.arange(len(names)),
            "scientificName": names,
            "redlistCategory": np.select(applies, categories, "LC"),
            "redlistCriteria": np.select(applies, criteria, ""),
            "yearPublished": rng.choice(YEARS, len(names)),
        }
    )
    return table[rng.random(len(names)) >= UNASSESSED_SHARE]
