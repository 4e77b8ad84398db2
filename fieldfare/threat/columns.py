"""The predictors' names, and a frame of predictors as one matrix.

A frame of predictors has a row for each taxon. Its number columns are measures, and its text
columns are classes, such as the genus. A taxon that has no measure at all is not covered.
"""

import re
from collections.abc import Container
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fieldfare.errors import InputError

EOO, AOO, LOCATIONS, RECORDS = "eoo_km2", "aoo_km2", "locations", "records"
LATITUDE, LONGITUDE = "centroid_latitude", "centroid_longitude"
RANGE_MEASURES = {
    EOO: "EOO (km²)",
    AOO: "AOO (km²)",
    LOCATIONS: "locations",
    "subpopulations": "subpopulations",
    RECORDS: "records",
    "places": "distinct places",
    "latitude_span": "span of latitude",
    "longitude_span": "span of longitude",
    "greatest_distance_km": "greatest distance (km)",
    LATITUDE: "centroid latitude",
    LONGITUDE: "centroid longitude",
}
TAXONOMY = ("genus", "section", "family", "order", "group")
_SUMMARY = re.compile(r"(.+)_(mean|min|max|spread|classes|commonest)")
_PAPER_SUMMARIES = {
    "min": re.compile(r"popul|(?<![a-z])(pop|hpd|gpw)", re.IGNORECASE),
    "max": re.compile(r"elev|altitude|(?<![a-z])(dem|alt|srtm)(?![a-z])", re.IGNORECASE),
}


def label_of(name: str) -> str:
    """Return a predictor's name in plain words."""
    return RANGE_MEASURES.get(name, name.replace("_", " "))


def is_from_records(name: str, names: Container[str]) -> bool:
    """Say whether this is a range measure, or one of a layer's summaries among the `names`."""
    if parts := _SUMMARY.fullmatch(name):
        return f"{parts[1]}_spread" in names or f"{parts[1]}_commonest" in names
    return name in RANGE_MEASURES


def covered(predictors: pd.DataFrame) -> pd.Series:
    return predictors.select_dtypes("number").notna().any(axis=1)


@dataclass(frozen=True)
class Columns:
    measures: tuple[str, ...]
    # Each class column's values, whose positions stand for them in the matrix.
    classes: dict[str, list[str]]

    @classmethod
    def of(cls, predictors: pd.DataFrame, *, paper_only: bool = False) -> Columns:
        """Choose the columns that vary. No label plays a part."""
        varying = predictors.loc[:, predictors.nunique() > 1]
        measures = list(varying.select_dtypes("number"))
        if paper_only:
            return cls(tuple(name for name in measures if _in_paper(name, measures)), {})
        texts = varying.drop(columns=measures)
        return cls(tuple(measures), {n: sorted(set(texts[n].dropna().astype(str))) for n in texts})

    @property
    def names(self) -> list[str]:
        return [*self.measures, *self.classes]

    def matrix(self, predictors: pd.DataFrame) -> NDArray[np.float64]:
        """Return (taxa, names), with NaN for a missing value or an unknown class."""
        if lacking := [name for name in self.measures if name not in predictors]:
            raise InputError(f"The model needs predictors that are missing: {', '.join(lacking)}.")
        frame = predictors.reindex(columns=self.names)
        for name, known in self.classes.items():
            codes = pd.Index(known).get_indexer(frame[name].astype(str))
            frame[name] = np.where(codes < 0, np.nan, codes)
        matrix = frame.to_numpy(float, na_value=np.nan)
        return np.where(np.isfinite(matrix), matrix, np.nan)

    def gaps(self, predictors: pd.DataFrame) -> pd.Series:
        """Return the measures that each taxon lacks, joined by commas."""
        missing, names = np.isnan(self.matrix(predictors)), np.array(self.measures)
        joined = [", ".join(names[row[: len(names)]]) for row in missing]
        return pd.Series(joined, predictors.index, dtype=str)


def _in_paper(name: str, measures: list[str]) -> bool:
    if name in RANGE_MEASURES:
        return name in (EOO, LATITUDE)
    if not (parts := _SUMMARY.fullmatch(name)):
        return True
    layer, summary = parts.groups()
    wanted = next((key for key, words in _PAPER_SUMMARIES.items() if words.search(layer)), "mean")
    return summary == wanted or (summary != "classes" and f"{layer}_{wanted}" not in measures)
