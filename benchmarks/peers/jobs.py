"""Writes each job's inputs, which every side then reads: `-m benchmarks.peers.jobs KIND ...`."""

import argparse
import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pyproj import Transformer

from benchmarks.peers import landscapes
from benchmarks.peers.landscapes import Landscape
from fieldfare.learners.boosted_trees import BoostedTrees
from fieldfare.learners.forest import BalancedForest
from fieldfare.learners.small_forests import SmallForests
from fieldfare.rasters.crs import WGS84
from fieldfare.rasters.stack import LayerStack
from fieldfare.suitability.folds import both_folds
from fieldfare.suitability.sampling import sample_training_rows
from fieldfare.suitability.settings import Settings

# The papers' five members with equal weights, on every layer, and none simplified: as the peers.
SAME_MODELS: dict[str, Any] = {"recipe": "paper", "correlation_limit": 1, "overfitting_limit": 1}
# The peers have no spatial folds, and Fieldfare cannot have fewer.
SAME_MODELS |= {"spatial_folds": 2}
SMALL_PRESENCES = 20
SMALL_LAYERS = (0, 1, 2, 5, 6, 9)
OTHER_TAXA = 20


def ensemble_job(folder: Path, landscape: Landscape, **choices: Any) -> dict[str, Any]:
    settings = Settings(**SAME_MODELS, **choices)
    with LayerStack(landscape.layers) as stack:
        rows = sample_training_rows(landscape.presences, [], stack, settings).rows
        cells = sum(int(np.isfinite(stack.read(w)).all(axis=0).sum()) for w in stack.grid.windows())
    rows.save(folder / "rows.npz")
    table = pd.DataFrame(rows.values, columns=rows.names).assign(
        presence=rows.presence.astype(int), fold=both_folds(rows, settings)[0], x=rows.x, y=rows.y
    )
    table.to_csv(folder / "rows.csv", index=False)
    return {
        "rows": str(folder / "rows.csv"),
        "settings": SAME_MODELS | choices,
        "cells": cells,
        "presence": rows.presence.tolist(),
        "boosted_trees": BoostedTrees().get_params(),
        "random_forest": BalancedForest().get_params(),
    }


def small_job(folder: Path, landscape: Landscape) -> dict[str, Any]:
    """Twenty presences are too few to score, so the maps are scored on all the others."""
    few, later = np.split(landscape.presences, [SMALL_PRESENCES])
    job = ensemble_job(folder, Landscape(landscape.layers, few), folds=5, background_cells=1000)
    cells = np.append(later, np.random.default_rng(1).integers(job["cells"], size=10_000))
    pd.DataFrame({"cell": cells}).to_csv(folder / "later.csv", index=False)
    return job | {
        "later": str(folder / "later.csv"),
        "presence": (np.arange(cells.size) < later.size).tolist(),
        "small_forests": SmallForests().get_params(),
    }


def records_job(folder: Path, landscape: Landscape) -> dict[str, Any]:
    """Write the taxon's records, and 10,000 of other taxa, which are its target group."""
    grid, rng = LayerStack(landscape.layers).grid, np.random.default_rng(1)
    others = rng.integers(grid.width * grid.height, size=10_000)
    names = [f"Alia {chr(ord('a') + taxon % OTHER_TAXA)}na" for taxon in range(others.size)]
    x, y = grid.centres(np.append(landscape.presences, others))
    longitude, latitude = Transformer.from_crs(grid.crs, WGS84, always_xy=True).transform(x, y)
    taxon = "Planta simulata"
    taxa = [taxon] * landscape.presences.size + names
    records = pd.DataFrame({"species": taxa, "longitude": longitude, "latitude": latitude})
    records.to_csv(folder / "records.csv", index=False)
    return {"records": str(folder / "records.csv"), "taxon": taxon, "cells": grid.width**2}


def _landscape(folder: Path, source: str, *, small: bool) -> Landscape:
    if not source.isdigit():
        return landscapes.utah(folder, Path(source))
    whole = landscapes.simulated(folder, int(source))
    return Landscape([whole.layers[j] for j in SMALL_LAYERS], whole.presences) if small else whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["ensemble", "small", "records", "layers"])
    parser.add_argument("source", help="the side of a simulated grid, or the folder of Utah")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    folder, source = options.folder, options.source
    if options.kind == "layers":
        # Compressing a state's layers would take about as long as projecting onto them.
        layers, job = landscapes.simulated_layers(folder, int(source), compressed=False), {}
    else:
        landscape = _landscape(folder, source, small=options.kind == "small")
        make = {"ensemble": ensemble_job, "small": small_job, "records": records_job}
        layers, job = landscape.layers, make[options.kind](folder, landscape)
    job["layers"] = {layer.name: str(layer.path) for layer in layers}
    (folder / "job.json").write_text(json.dumps(job))


if __name__ == "__main__":
    main()
