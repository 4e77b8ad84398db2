"""Mean AUC of `predict_table` on the NCEAS benchmark: `python -m benchmarks.nceas FOLDER`.

FOLDER holds the tables of R's disdat package as CSV files. Choose settings with `--blocks`, which
never opens a survey file.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from fieldfare.metrics import auc
from fieldfare.suitability.folds import spatial_folds
from fieldfare.suitability.predict_table import predict_table
from fieldfare.suitability.settings import MIN_PRESENCE_CELLS, RECIPES, Settings
from fieldfare.suitability.training_rows import TrainingRows

CATEGORICAL = {"AWT": [], "NSW": ["vegsys"], "SWI": ["calc"]}
TARGET = 0.775
# Valavi et al. 2022, Figure 10.
PUBLISHED = {
    "published ensemble, random background": (0.683, 0.723, 0.812),
    "published down-sampled forest, random background": (0.675, 0.718, 0.818),
    "published Maxent, random background": (0.686, 0.713, 0.809),
}


def predict(samples: pd.DataFrame, sites: pd.DataFrame, region: str, recipe: str) -> pd.DataFrame:
    columns = ["x", "y", *samples.columns[6:]]
    with TemporaryDirectory() as name:
        samples_file, sites_file, out = (Path(name) / f"{n}.csv" for n in ("po", "sites", "out"))
        samples.set_index("spid")[columns].to_csv(samples_file, index_label="species")
        sites[columns].to_csv(sites_file, index_label="id")
        predict_table(
            samples_file,
            sites_file,
            out=out,
            categorical=CATEGORICAL[region],
            settings=Settings(recipe=recipe),
        )
        return pd.read_csv(out, index_col="id")


def on_surveys(
    folder: Path, region: str, samples: pd.DataFrame, recipe: str
) -> tuple[pd.DataFrame, pd.DataFrame]:
    ending = "" if region == "SWI" else f"_{samples['group'].iloc[0]}"
    sites, found = (pd.read_csv(folder / f"{region}test_{n}{ending}.csv") for n in ("env", "pa"))
    return found, predict(samples, sites, region, recipe)


def on_blocks(region: str, samples: pd.DataFrame, recipe: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Hold out spatial blocks of the training records, and score each species against the rest."""
    site = samples.groupby(["x", "y"]).ngroup()
    sites = samples.groupby(site).first()
    everywhere, x, y = np.ones(len(sites), bool), sites["x"].to_numpy(), sites["y"].to_numpy()
    rows = TrainingRows((), np.empty(0, bool), np.empty(0), everywhere, sites.index, x, y)
    folds = spatial_folds(rows, 5, np.random.default_rng(0))
    parts = [
        predict(samples[folds[site] != fold], sites[folds == fold], region, recipe)
        for fold in np.unique(folds)
    ]
    # A species that a fold leaves with too few records has no prediction there.
    return pd.crosstab(site, samples["spid"]) > 0, pd.concat(parts).sort_index().fillna(0.5)


def species_aucs(folder: Path, region: str, recipe: str, *, blocks: bool) -> Iterator[float]:
    records = pd.read_csv(next(folder.glob(f"{region}train_po.csv*")))
    for _, samples in records.groupby("group"):
        found, scores = (
            on_blocks(region, samples, recipe)
            if blocks
            else on_surveys(folder, region, samples, recipe)
        )
        for species, count in samples["spid"].value_counts().items():
            if count >= MIN_PRESENCE_CELLS:
                yield auc(found[species], scores[species])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--recipe", choices=RECIPES, default="default")
    parser.add_argument("--blocks", action="store_true", help="score the training records")
    options, start = parser.parse_args(), time.process_time()
    aucs = [
        list(species_aucs(options.folder, region, options.recipe, blocks=options.blocks))
        for region in CATEGORICAL
    ]
    rows = {f"Fieldfare, {options.recipe} recipe": tuple(map(np.mean, aucs))}
    table = pd.DataFrame(rows | ({} if options.blocks else PUBLISHED), index=list(CATEGORICAL)).T
    print(table.assign(mean=table.mean(axis=1)).round(4).to_string())
    print(f"{sum(map(len, aucs))} species, {time.process_time() - start:.0f} s of processor time")
    if not options.blocks:
        print("Maxent with a target group, over all six regions (Phillips et al. 2009): 0.757")
        print(f"Target: {TARGET}")


if __name__ == "__main__":
    main()
