"""Times an import against a bare COPY, in a site of its own: `python -m benchmarks.imports`.

Processor time is this process's plus its database backend's, read from /proc, so it needs Linux.
"""

import argparse
import os
import random
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.db import connection

from config.startup import open_site

TABLE = "occurrences_observation"


def write_records(path: Path, count: int) -> None:
    rng = random.Random(0)
    names = [f"Genus {a}{b}ensis" for a in "abcdefghij" for b in "aeiou"]
    days = [date(2000, 1, 1) + timedelta(days) for days in range(9000)]
    with path.open("w") as file:
        file.write("taxon,longitude,latitude,date,accuracy,observer,verified,locality\n")
        file.writelines(
            f"{rng.choice(names)},{rng.uniform(-114, -109):.6f},{rng.uniform(37, 42):.6f},"
            f"{rng.choice(days)},{rng.randrange(3, 100)},Observer {rng.randrange(2000)},"
            f"{'yes' if rng.random() < 0.95 else 'no'},Site {rng.randrange(20_000)}\n"
            for _ in range(count)
        )


def processes() -> list[Path]:
    return [Path("/proc/self"), Path(f"/proc/{connection.connection.info.backend_pid}")]


def processor_seconds() -> float:
    fields = [(process / "stat").read_text().rpartition(")")[2].split() for process in processes()]
    return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")


def peak_megabytes() -> list[int]:
    statuses = [(process / "status").read_text() for process in processes()]
    return [int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 // 10**6 for status in statuses]


@contextmanager
def timed(label: str, times: dict[str, float]) -> Iterator[None]:
    wall, processor = time.perf_counter(), processor_seconds()
    yield
    wall, times[label] = time.perf_counter() - wall, processor_seconds() - processor
    print(f"{label}: {wall:.1f} s, {times[label]:.1f} s of processor time", flush=True)


def measure(folder: Path, count: int) -> None:
    from occurrences.imports.services import records_import
    from occurrences.imports.undo import import_undo

    records, dump = folder / "records.csv", folder / "reports.dump"
    write_records(records, count)
    times: dict[str, float] = {}
    with timed("Import", times):
        run = records_import(path=records)
    print("Peak memory: {} MB, and {} MB in the database backend".format(*peak_megabytes()))
    with timed("The same file again", times):
        again = records_import(path=records)
    assert run.created == again.unchanged == count

    with connection.cursor() as cursor:
        with dump.open("wb") as file, cursor.copy(f"COPY {TABLE} TO STDOUT") as copy:
            file.writelines(copy)
        cursor.execute(f"TRUNCATE {TABLE} CASCADE")
        with (
            timed("Bare COPY", times),
            dump.open("rb") as file,
            cursor.copy(f"COPY {TABLE} FROM STDIN") as copy,
        ):
            shutil.copyfileobj(file, copy)
    print(f"The import takes {times['Import'] / times['Bare COPY']:.2f} times a bare COPY")
    with timed("Undo", times):
        assert import_undo(run_id=run.pk).removed == count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        os.environ |= {"FIELDFARE_HOME": f"{name}/site", "DATABASE_URL": ""}
        try:
            open_site()
            measure(Path(name), options.rows)
        finally:
            settings.EMBEDDED_SERVER.stop()


if __name__ == "__main__":
    main()
