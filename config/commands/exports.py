"""The command that writes reports out."""

from pathlib import Path
from typing import Any

import click

from config.commands import options
from config.commands.output import progress_lines, show

commands = click.Group()


@commands.command("export_records")
@click.argument("file", type=options.OUTPUT_FILE)
@options.taxon
@click.option("--area", metavar="NAME", help="A study area.")
@click.option("--region", metavar="NAME", help="A region of a study area.")
@click.option("--bbox", metavar="W,S,E,N", help="A box, in degrees.")
@options.day("--from", "date_from", help="The first day.")
@options.day("--to", "date_to", help="The last day.")
@click.option("--status", type=click.Choice(["verified", "unverified", "rejected"]))
@click.option("--finding", type=click.Choice(["found", "not_found", "treated", "eradicated"]))
@click.option("--source", help="Such as inaturalist, or site for the reports made here.")
@click.option("--exact", is_flag=True, help="Give obscured reports' true places. Never publish.")
@click.option("--open-only", is_flag=True, help="Only the licences that GBIF accepts.")
@options.as_json
@options.on_site
def export_records(file: Path, exact: bool, open_only: bool, as_json: bool, **filters: Any) -> None:
    """Write reports as .csv, .xlsx, .geojson, .gpkg or .zip (a Darwin Core Archive)."""
    from occurrences.exports.selection import by_name, select
    from occurrences.exports.services import records_export

    selection = select(None, by_name(filters), exact=exact, open_only=open_only)
    written = records_export(selection=selection, path=file, progress=progress_lines())
    names = ("generalised", "revealed", "not_open", "left_out")
    result = {"written": written} | {name: getattr(selection, name) for name in names}
    show(
        result, "\n".join([f"Wrote {written:,} reports to {file}.", *selection.remarks()]), as_json
    )
