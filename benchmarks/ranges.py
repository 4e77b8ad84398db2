"""Time the whole `ranges` command against `pandas.read_csv` of the same file.

python benchmarks/ranges.py [RECORDS] [TAXA] [FOLDER]

Files that are already in FOLDER are used again.
"""

import resource
import subprocess
import sys
import time
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv


def simulated(records: int, taxa: int) -> pa.Table:
    """Shuffled rows of taxa whose sizes and ranges are both log-normal."""
    rng = np.random.default_rng(0)
    weights = rng.lognormal(0, 1.8, taxa)
    drawn = rng.choice(taxa, records - taxa, p=weights / weights.sum())
    taxon = rng.permutation(np.append(np.arange(taxa), drawn))
    spread = rng.lognormal(0, 1, taxa)[taxon] * rng.normal(size=(2, records))
    x = (rng.uniform(0, 360, taxa)[taxon] + spread[0]) % 360 - 180
    y = (rng.uniform(-55, 70, taxa)[taxon] + spread[1]).clip(-90, 90)
    words = ["".join(letters) for letters in product("bcdfglmnprst", "aeiou", repeat=2)]
    names = [f"{words[n // 100].title()}ia {words[n % 100]}ensis" for n in range(taxa)]
    return pa.table(
        {
            "gbifID": 10**9 + rng.permutation(records),
            "species": pa.array(names).take(taxon),
            "decimalLongitude": x.round(6),
            "decimalLatitude": y.round(6),
            "eventDate": np.datetime64("1980-01-01") + rng.integers(0, 16_000, records),
        }
    )


def run_command(*arguments: str | Path) -> tuple[float, float]:
    """Return its seconds on the clock, and of processor time in all threads."""
    started, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-m", "config", *arguments, "--json"]
    subprocess.run(command, check=True, capture_output=True)
    used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
    return time.perf_counter() - started, used


def main(records: int, taxa: int, folder: Path) -> None:
    plain, gbif, tiny = (folder / f"{name}-{records}.csv" for name in ("plain", "gbif", "tiny"))
    if not tiny.exists():
        table = simulated(records, taxa)
        files = {gbif: table, plain: table.drop_columns(["gbifID", "eventDate"]), tiny: table[:999]}
        for path, rows in files.items():
            csv.write_csv(rows, path, csv.WriteOptions(quoting_style="none", quoting_header="none"))
    run_command("ranges", tiny)  # Compiles the kernels, which happens once for an installation.
    for path in (plain, gbif):
        started, used = time.perf_counter(), time.process_time()
        pd.read_csv(path)
        pandas = time.perf_counter() - started, time.process_time() - used
        ours = run_command("ranges", path)
        for clock, a, b in zip(("clock", "processor"), pandas, ours, strict=True):
            print(f"{path.name} {clock}: pandas {a:.1f} s, ranges {b:.1f} s, {b / a:.1f}×")


if __name__ == "__main__":
    given = sys.argv[1:]
    with TemporaryDirectory() as scratch:
        records, taxa, folder = given + ["10000000", "20000", scratch][len(given) :]
        main(int(records), int(taxa), Path(folder))
