"""Scores reports against a raster: `-m benchmarks.peers.scoring fieldfare|rasterio JOB RESULT`."""

import json
import sys
import time
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import rasterio
from pyproj import Transformer
from rasterio.io import DatasetReader

from fieldfare.field_test.scoring import MapOnTrial, score_reports
from fieldfare.rasters.crs import WGS84

REPORTS = 1_000_000
THRESHOLD = 0.5


def with_fieldfare(reports: pd.DataFrame, raster: DatasetReader) -> int:
    """This also decides which reports count, and finds their sites."""
    trial = MapOnTrial(raster, THRESHOLD, date(2020, 1, 1), max_error_m=30, site_side_m=1000)
    return int(score_reports(reports, trial)["suitable"].sum())


def with_rasterio(reports: pd.DataFrame, raster: DatasetReader) -> int:
    to_grid = Transformer.from_crs(WGS84, raster.crs, always_xy=True)
    x, y = to_grid.transform(reports["longitude"], reports["latitude"])
    points = np.column_stack([x, y])[np.argsort(y)].tolist()  # in order, as its manual advises
    return int((np.concatenate(list(raster.sample(points))) >= THRESHOLD).sum())


def random_reports(raster: DatasetReader) -> pd.DataFrame:
    rng, (left, bottom, right, top) = np.random.default_rng(0), raster.bounds
    x, y = rng.uniform((left, bottom), (right, top), (REPORTS, 2)).T
    longitude, latitude = Transformer.from_crs(raster.crs, WGS84, always_xy=True).transform(x, y)
    days = pd.Timestamp("2019-01-01") + pd.to_timedelta(rng.integers(2000, size=REPORTS), "D")
    return pd.DataFrame(
        {"longitude": longitude, "latitude": latitude, "first_day": days, "last_day": days}
        | {"verified": True, "finding": "found", "wild": True, "accuracy_m": 10.0}
        | dict.fromkeys(["obscured", "guided", "trained"], False)
    )


def main() -> None:
    side, job, result = sys.argv[1:]
    score = {"fieldfare": with_fieldfare, "rasterio": with_rasterio}[side]
    with rasterio.open(json.loads(Path(job).read_text())["layers"]["layer06"]) as raster:
        reports, started = random_reports(raster), time.process_time()
        suitable = score(reports, raster)
    seconds = time.process_time() - started
    Path(result).write_text(json.dumps({"scoring": seconds, "suitable": suitable}))


if __name__ == "__main__":
    main()
