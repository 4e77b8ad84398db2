"""Accuracy and speed of the extinction-risk models: `python -m benchmarks.threat DATA`.

DATA holds the folders walker-myrcia, iucnn-orchids and global-rasters.
"""

import argparse
import resource
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.ranges import run_command
from fieldfare.threat.evaluation import all_trials, details, scores
from fieldfare.threat.inputs import ThreatFiles, ThreatInputs
from fieldfare.threat.settings import ThreatSettings
from fieldfare.threat.training_set import training_set

Frames = tuple[pd.DataFrame, pd.DataFrame]
SHUFFLES = 20


def data_sets(data: Path) -> dict[str, Frames]:
    myrcia, orchids = data / "walker-myrcia/myrcia_predictors.csv", data / "iucnn-orchids"
    rasters = sorted((data / "global-rasters").glob("*.tif"))
    named = {
        "Myrcia": ThreatFiles(myrcia, predictors=myrcia),
        "orchids": ThreatFiles(
            orchids / "training_labels.csv", orchids / "training_occ.csv.gz", rasters
        ),
    }
    with TemporaryDirectory() as scratch:
        read = {name: ThreatInputs(files, Path(scratch)) for name, files in named.items()}
        return {name: (inputs.predictors(), inputs.labels.rows) for name, inputs in read.items()}


def accuracy(frames: Frames, settings: ThreatSettings) -> pd.DataFrame:
    data = training_set(*frames, settings)
    found = {name: details(data, trials) for name, trials in all_trials(data, settings).items()}
    table = pd.DataFrame(found).T
    table[["low", "high"]] = [spread["tss"] for spread in table["spread"]]
    nested = ["spread", "confusion", "criteria", "calibration"]
    return table.drop(columns=nested).astype(float)


def shuffled(frames: Frames, settings: ThreatSettings) -> pd.DataFrame:
    """Deal the assessments out at random among the assessed taxa. Each shuffle gets five folds."""
    predictors, labels = frames
    labels, rng, found = (
        labels.dropna(subset="threatened"),
        np.random.default_rng(settings.seed),
        [],
    )
    for _ in range(SHUFFLES):
        data = training_set(predictors, labels.set_axis(rng.permutation(labels.index)), settings)
        trials = all_trials(data, replace(settings, repeats=1))
        found.append({name: scores(data.threatened, t)["tss"] for name, t in trials.items()})
    return pd.DataFrame(found).agg(["mean", "std"]).T


def speed(data: Path, taxa: int) -> tuple[float, float]:
    """Time the command on this many orchids. Past their number, they recur in nearby places."""
    records = pd.read_csv(data / "iucnn-orchids/training_occ.csv.gz")
    labels = pd.read_csv(data / "iucnn-orchids/training_labels.csv")
    rng = np.random.default_rng(0)
    drawn = labels.iloc[np.resize(rng.permutation(len(labels)), taxa)]
    drawn = drawn.assign(taxon=drawn["species"] + [f" {n // len(labels)}" for n in range(taxa)])
    records = records.merge(drawn[["species", "taxon"]])
    records[["decimallongitude", "decimallatitude"]] += rng.normal(0, 0.05, (len(records), 2))
    with TemporaryDirectory() as scratch:
        points, assessments, out = (Path(scratch, f"{name}.csv") for name in ("in", "list", "out"))
        records.drop(columns="species").round(5).to_csv(points, index=False)
        drawn.drop(columns="species").to_csv(assessments, index=False)
        layers = [f"--layer={path}" for path in sorted((data / "global-rasters").glob("*.tif"))]
        return run_command(
            "predict_threat", points, "--assessments", assessments, *layers, "--out", out
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--paper", action="store_true", help="the paper's predictors and threshold")
    parser.add_argument("--shuffle", action="store_true", help="TSS with the labels shuffled")
    parser.add_argument("--taxa", type=int, help="time the command on this many assessed taxa")
    given = parser.parse_args()
    if given.taxa:
        print(
            "{:.1f} s on the clock, {:.1f} s of processor time".format(
                *speed(given.data, given.taxa)
            )
        )
        print(f"peak {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:,.0f} MB")
        return
    settings, sets = ThreatSettings(seed=given.seed), data_sets(given.data)
    if given.paper:
        settings = replace(settings, features="paper", threshold="half")
    for name, frames in sets.items():
        start = time.process_time()
        table = (shuffled if given.shuffle else accuracy)(frames, settings)
        print(f"{name}, {time.process_time() - start:.0f} s of processor time")
        print(table.round(3).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
