"""Commands that bring records into the site."""

from pathlib import Path

import click

from config.commands import options
from config.commands.output import progress_lines, show

commands = click.Group()


@commands.command("import_records")
@click.argument("file", type=options.INPUT_FILE)
@click.option("--verified", is_flag=True, help="Vouch for the rows that carry no status.")
@options.crs
@options.date_order
@options.as_json
@options.on_site
def import_records(
    file: Path, verified: bool, crs: str | None, date_order: str | None, as_json: bool
) -> None:
    """Import a file of species records. Importing it again changes nothing."""
    from occurrences.imports.services import records_import

    run = records_import(
        path=file, vouched=verified, crs=crs, date_order=date_order, progress=progress_lines()
    )
    lines = run.summary()
    if run.unverified and not verified:
        lines.append("--verified vouches for rows that carry no status.")
    show(run.tally(), "\n".join(lines), as_json)
