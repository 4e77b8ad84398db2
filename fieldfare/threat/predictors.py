"""Each taxon's predictors, from its records and the layers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fieldfare.progress import Progress, silent
from fieldfare.ranges.table import range_table
from fieldfare.threat.columns import EOO, RANGE_MEASURES, covered
from fieldfare.threat.layers import ThreatLayer, layer_values


def predictors_from_records(
    taxa: ArrayLike,
    longitude: ArrayLike,
    latitude: ArrayLike,
    layers: Sequence[ThreatLayer] = (),
    *,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Return a row for each taxon. The first three arguments have an item for each record.

    A row depends on its own taxon's records alone, so one taxon can be brought up to date alone.
    Where taxa are names, the result has their `genus`. Otherwise the caller may add it.
    """
    progress(0, "Measuring ranges")
    table = range_table(taxa, longitude, latitude)[list(RANGE_MEASURES)].astype(float)
    codes, distinct = pd.factorize(pd.Series(taxa, copy=False))
    owner = table.index.get_indexer(distinct)[codes]
    # Sorted places are read from a raster in order, and each only once.
    points = np.asarray(longitude, float) + 1j * np.asarray(latitude, float)
    places, place = np.unique(points, return_inverse=True) if layers else (points, owner)
    names = list(dict.fromkeys(layer.name for layer in layers))
    summaries = []
    for done, name in enumerate(names, 1):
        progress(done / (len(names) + 1), f"Reading {name}")
        tiles = [layer for layer in layers if layer.name == name]
        values = pd.Series(layer_values(tiles, places.real, places.imag)[place])
        summary = (_of_classes if tiles[0].categorical else _of_numbers)(values, owner)
        summaries.append(summary.add_prefix(f"{name}_").set_axis(table.index))
    return with_genus(pd.concat([table, *summaries], axis=1))


def with_genus(predictors: pd.DataFrame) -> pd.DataFrame:
    if "genus" in predictors or not pd.api.types.is_string_dtype(predictors.index):
        return predictors
    return predictors.assign(genus=predictors.index.str.extract(r"^(×?[A-Z]\S+) ", expand=False))


def combine(from_records: pd.DataFrame, from_table: pd.DataFrame) -> pd.DataFrame:
    """Join two frames whose taxa are spelt alike. The table fills what the records do not give.

    A taxon with no records is covered only if the table knows its range.
    """
    ranged = from_table[EOO].notna() if EOO in from_table else False
    usable = from_table.index.isin(from_records.index[covered(from_records)]) | ranged
    joined = from_records.combine_first(from_table[usable])
    return joined.reindex(joined.index.union(from_table.index))


def _of_numbers(values: pd.Series, owner: np.ndarray) -> pd.DataFrame:
    summary = values.groupby(owner).agg(["mean", "min", "max"])
    return summary.assign(spread=summary["max"] - summary["min"])


def _of_classes(values: pd.Series, owner: np.ndarray) -> pd.DataFrame:
    """Count a taxon's classes, and name the commonest: of several, the one with the lowest code."""
    counts = values.groupby([owner, values]).size().sort_values(ascending=False, kind="stable")
    pairs = counts.index.to_frame(index=False, name=["owner", "code"])
    codes = pairs.groupby("owner")["code"]
    summary = pd.DataFrame(
        {
            "classes": codes.size().astype(float),
            "commonest": codes.first().map("{:.0f}".format).astype(str),
        }
    )
    return summary.reindex(np.unique(owner))
