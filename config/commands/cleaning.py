"""The command that flags doubtful reports."""

from pathlib import Path

import click

from config.commands import options
from config.commands.output import progress_lines, show, table

commands = click.Group()


@commands.command("clean_records")
@options.input_file("--institutions", help="A table of names and coordinates.")
@options.input_file("--native-ranges", help="Polygons that name their species.")
@options.crs
@options.as_json
@options.on_site
def clean_records(
    institutions: Path | None, native_ranges: Path | None, crs: str | None, as_json: bool
) -> None:
    """Flag doubtful reports. It changes none, and the site keeps the two files."""
    from occurrences.cleaning.services import records_clean, references_load

    references_load(institutions=institutions, native_ranges=native_ranges, crs=crs)
    tally = records_clean(progress=progress_lines()).tally
    flags = table(("flag", "reports"), [(key, f"{n:,}") for key, n in tally["flags"].items()])
    lines = [f"Checked {tally['checked']:,} reports.", flags, *tally["not_run"]]
    show(tally, "\n".join(lines), as_json)
