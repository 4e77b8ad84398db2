"""Times exports and cleaning, in a site of its own: `python -m benchmarks.exports`."""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.imports import peak_megabytes, timed, write_records
from config.startup import open_site


def measure(folder: Path) -> None:
    from occurrences.cleaning.services import flagged_ids, records_clean
    from occurrences.exports.selection import select
    from occurrences.exports.services import records_export
    from occurrences.models import Observation

    selection = select(None, {})
    for ending in ("csv", "zip", "geojson", "gpkg"):
        with timed(f"Export as {ending}", {}):
            records_export(selection=selection, path=folder / f"reports.{ending}")
        print(f"  peak so far: {peak_megabytes()[0]} MB", flush=True)
    for label in ("Cleaning", "Cleaning, with nothing changed"):
        with timed(label, {}):
            records_clean()
    for label, reports in (("all", {}), ("three", {"pk__lte": 3})):
        with timed(f"Level 3C, {label} reports", {}):
            flagged_ids(Observation.objects.filter(**reports), "3C")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=1_000_000)
    with TemporaryDirectory() as scratch:
        os.environ |= {"FIELDFARE_HOME": f"{scratch}/site", "DATABASE_URL": ""}
        write_records(records := Path(scratch, "records.csv"), parser.parse_args().reports)
        fieldfare = [sys.executable, "-m", "config"]
        try:
            # In a process of its own, so that its memory is not counted.
            subprocess.run([*fieldfare, "import_records", records], check=True)
            open_site()
            measure(Path(scratch))
        finally:
            subprocess.run([*fieldfare, "stop"], check=True)
