"""Commands that work on files alone, and start no database."""

from datetime import date
from pathlib import Path

import click

from config.commands import options
from config.commands.output import accuracy_table, show

commands = click.Group()


@commands.command("check_map")
@click.argument("map_file", metavar="MAP", type=options.INPUT_FILE)
@click.argument("records", type=options.INPUT_FILE)
@click.option("--threshold", type=float, required=True, help="The lowest suitable value.")
@options.taxon
@options.until
@options.crs
@options.date_order
@options.as_json
def check_map(
    map_file: Path,
    records: Path,
    threshold: float,
    taxon: str | None,
    until: date | None,
    crs: str | None,
    date_order: str | None,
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
    )
    show(report, accuracy_table([report]), as_json)
