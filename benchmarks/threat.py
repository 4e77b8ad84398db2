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

from fieldfare.threat.evaluation import all_trials, details, scores
from fieldfare.threat.inputs import ThreatFiles, ThreatInputs
from fieldfare.threat.settings import ThreatSettings
from fieldfare.threat.training import train_threat_model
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


def enlarged(frames: Frames, taxa: int) -> Frames:
    """Draw taxa again and again, with noise. Only the time that they take means anything."""
    rng = np.random.default_rng(0)
    drawn = rng.choice(frames[1].index, taxa)
    predictors, labels = (frame.loc[drawn].reset_index(drop=True) for frame in frames)
    measures = predictors.select_dtypes("number")
    predictors[measures.columns] = measures * rng.lognormal(0, 0.3, measures.shape)
    return predictors, labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--paper", action="store_true", help="the paper's predictors and threshold")
    parser.add_argument("--shuffle", action="store_true", help="TSS with the labels shuffled")
    parser.add_argument("--taxa", type=int, help="time a default run on this many assessed taxa")
    given = parser.parse_args()
    settings, sets = ThreatSettings(seed=given.seed), data_sets(given.data)
    if given.paper:
        settings = replace(settings, features="paper", threshold="half")
    if given.taxa:
        frames, start = enlarged(sets["orchids"], given.taxa), time.process_time()
        train_threat_model(*frames, settings)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{time.process_time() - start:.0f} s of processor time, peak {peak:,.0f} MB")
        return
    for name, frames in sets.items():
        start = time.process_time()
        table = (shuffled if given.shuffle else accuracy)(frames, settings)
        print(f"{name}, {time.process_time() - start:.0f} s of processor time")
        print(table.round(3).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
