"""Commands that work on files alone, and start no database."""

from datetime import date
from pathlib import Path
from typing import Any

import click

from config.commands import model_settings, options
from config.commands.accuracy_text import accuracy_table, details_text
from config.commands.output import counts, progress_lines, show
from fieldfare.suitability.settings import Settings

commands = click.Group()


@commands.command("check_map")
@click.argument("map_file", metavar="MAP", type=options.INPUT_FILE)
@click.argument("records", type=options.INPUT_FILE)
@click.option("--threshold", type=float, required=True, help="The lowest suitable value.")
@options.taxon
@options.until
@options.crs
@options.date_order
@options.encoding
@options.as_json
def check_map(
    map_file: Path,
    records: Path,
    threshold: float,
    taxon: str | None,
    until: date | None,
    crs: str | None,
    date_order: str | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Field-test any raster against a file of records."""
    from fieldfare.field_test.files import check_map

    report = check_map(
        map_file,
        records,
        threshold=threshold,
        taxon=taxon,
        until=until,
        crs=crs,
        date_order=date_order,
        encoding=encoding,
    )
    show(report, f"{accuracy_table([report])}\n\n{details_text(report)}", as_json)


@commands.command("map_habitat")
@click.argument("records", type=options.INPUT_FILE)
@click.argument("layers", metavar="LAYER...", type=options.INPUT_FILE, nargs=-1, required=True)
@options.taxon
@click.option("--out", type=options.OUTPUT_FOLDER, required=True, metavar="DIR")
@options.categorical
@options.until
@model_settings.options
@click.option("--keep-model", is_flag=True, help="Also write the model and its training rows.")
@options.crs
@options.date_order
@options.encoding
@options.as_json
def map_habitat(
    records: Path,
    layers: tuple[Path, ...],
    out: Path,
    settings: Settings,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Train on a file of records, and write three rasters and report.html."""
    from fieldfare.map_habitat import map_habitat

    made = map_habitat(records, layers, out, settings=settings, progress=progress_lines(), **chosen)
    summary = (
        f"{made['taxon']}: {made['suitable_cells']:,} of {made['cells']:,} cells are suitable. "
        f"The cross-validated AUC is {made['ensemble']['cv_auc']:.3f}."
    )
    skipped = [f"Rows skipped: {counts(made['skipped'])}."] if made["skipped"] else []
    show(made, "\n".join([summary, *skipped, *made["notes"], *made["files"]]), as_json)
