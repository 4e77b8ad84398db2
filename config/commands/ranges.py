"""The file command that measures ranges."""

from pathlib import Path
from typing import Any

import click

from config.commands import options
from config.commands.output import counts, progress_lines, show, table
from fieldfare.errors import InputError
from fieldfare.ranges.criterion_b import CAVEAT

commands = click.Group()
HEADER = ("taxon", "records", "EOO km²", "AOO km²", "locations", "subpopulations", "category")


@commands.command("ranges")
@click.argument("records", type=options.INPUT_FILE)
@click.option("--clean", metavar="LEVEL", help="Leave out what a cleaning level flags, such as 1C.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write a CSV file.")
@options.crs
@options.date_order
@options.as_json
def ranges(records: Path, out: Path | None, as_json: bool, **chosen: Any) -> None:
    """Measure each taxon's range, and give its preliminary criterion B category."""
    from fieldfare.ranges.files import measure_file, write_ranges

    if out and (out.suffix.lower() != ".csv" or (out.exists() and out.samefile(records))):
        raise InputError(f"--out is {out.name}, but must end in .csv and not be the records.")
    measured, counted = measure_file(records, progress=progress_lines(), **chosen)
    if out:
        write_ranges(measured, out)
    taxa = measured.reset_index().to_dict("records")
    result = {
        "taxa": taxa,
        "not_covered": counted.not_covered,
        "excluded": counted.excluded,
        "skipped": counted.skipped,
        "note": CAVEAT,
    }
    remarks = {
        "Rows that do not count": counts(counted.excluded),
        "Rows skipped": counts(counted.skipped),
        "Not covered": ", ".join(counted.not_covered),
    }
    lines = [
        f"Wrote {len(taxa):,} taxa to {out}." if out or as_json else table(HEADER, _rows(taxa)),
        *(f"{label}: {text}." for label, text in remarks.items() if text),
    ]
    show(result, "\n".join([*lines, CAVEAT]), as_json)


def _rows(taxa: list[dict[str, Any]]) -> list[tuple[str, ...]]:
    numbers = ("records", "eoo_km2", "aoo_km2", "locations", "subpopulations")
    return [
        (row["taxon"], *(f"{row[n]:,.0f}" for n in numbers), f"{row['category']} {row['criteria']}")
        for row in taxa
    ]
