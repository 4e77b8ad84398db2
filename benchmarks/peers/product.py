"""Fieldfare's side of training and projection: `-m benchmarks.peers.product JOB RESULT`."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import rasterio

from benchmarks.peers.landscapes import CLASSES
from fieldfare.rasters.sampling import values_at
from fieldfare.rasters.stack import Layer, LayerStack
from fieldfare.suitability.projection import project
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.training import train_ensemble
from fieldfare.suitability.training_rows import TrainingRows


def main() -> None:
    job = json.loads(Path(sys.argv[1]).read_text())
    rows = TrainingRows.load(Path(job["rows"]).with_suffix(".npz"))
    layers = [Layer(name, Path(path), name == CLASSES) for name, path in job["layers"].items()]
    # Loading the kernels is left out, as loading the peers' libraries is.
    some = rows.take(np.r_[: min(rows.presence.sum(), 100), -200:0])
    train_ensemble(some, Settings(**job["settings"] | {"folds": 2, "spatial_folds": 2}))

    started = time.process_time()
    training = train_ensemble(rows, Settings(**job["settings"]))
    trained = time.process_time()
    with LayerStack(layers) as stack:
        counts = project(training.ensemble, stack, Path.cwd(), workers=job.get("workers"))
    seconds = {"training": trained - started, "projection": time.process_time() - trained}

    held_out = training.predictions.random
    if "later" in job:
        with rasterio.open("suitability.tif") as raster:
            later = values_at(raster, np.loadtxt(job["later"], int, skiprows=1))
        held_out = {"ensemble": later.astype(np.float32)}
    lists = {name: scores.tolist() for name, scores in held_out.items()}
    result = seconds | {"held_out": lists, "mapped": counts.mapped}
    Path(sys.argv[2]).write_text(json.dumps(result))


if __name__ == "__main__":
    main()
