"""The file command that measures ranges."""

from pathlib import Path
from typing import Any

import click

from config.commands import options
from config.commands.output import counts, progress_lines, show, table
from fieldfare.outputs import check_outputs
from fieldfare.ranges.criterion_b import CAVEAT

commands = click.Group()
HEADER = ("taxon", "records", "EOO km²", "AOO km²", "locations", "subpopulations", "category")


@commands.command("ranges")
@click.argument("records", type=options.INPUT_FILE)
@options.cleaning
@click.option("--out", type=options.OUTPUT_FILE, help="Write a CSV file.")
@options.crs
@options.date_order
@options.as_json
def ranges(
    records: Path, out: Path | None, clean: str | None, as_json: bool, **chosen: Any
) -> None:
    """Measure each taxon's range, and give its preliminary criterion B category."""
    from fieldfare.ranges.files import measure_file, write_ranges

    references = chosen.pop("institutions"), chosen.pop("native_ranges")
    check_outputs([(out, ".csv")], filter(None, (records, *references)))
    if clean:
        from fieldfare.ranges.cleaning import Cleaning

        chosen["cleaning"] = Cleaning(clean, *references, chosen["crs"])
    elif any(references):
        raise click.UsageError("--institutions and --native-ranges serve a level. Give --clean.")
    measured, counted = measure_file(records, progress=progress_lines(), **chosen)
    if out:
        write_ranges(measured, out)
    columns = {name: column.tolist() for name, column in measured.reset_index().items()}
    taxa = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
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
