"""Commands that bring records into the site."""

from pathlib import Path
from typing import Any

import click

from config.commands import options
from config.commands.output import progress_lines, show, table

commands = click.Group()
SERVICES = ("inaturalist", "gbif")


def _columns(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict:
    if any("=" not in pair for pair in given):
        raise click.BadParameter("write it as FIELD=HEADER, such as taxon=Art.")
    return dict(pair.split("=", 1) for pair in given)


@commands.command("import_records")
@click.argument("file", type=options.INPUT_FILE)
@click.option("--verified", is_flag=True, help="Vouch for the rows that carry no status.")
@options.crs
@options.date_order
@options.encoding
@click.option(
    "--column",
    "columns",
    multiple=True,
    callback=_columns,
    metavar="FIELD=HEADER",
    help="Read a field from this column, or from none if HEADER is empty.",
)
@click.option("--dataset", metavar="NAME", help="Know a table's rows by its own id column.")
@options.as_json
@options.on_site
def import_records(file: Path, verified: bool, as_json: bool, **reading: Any) -> None:
    """Import a file of species records. Importing it again changes nothing."""
    from occurrences.imports.services import records_import

    run = records_import(path=file, vouched=verified, progress=progress_lines(), **reading)
    lines = run.summary()
    if run.unverified and not verified:
        lines.append("--verified vouches for rows that carry no status.")
    if run.can_be_undone:
        lines.append(f"To take it back: undo_import {run.pk}")
    show(run.tally(), "\n".join(lines), as_json)
    for remark in run.remarks() if as_json else ():
        click.echo(remark, err=True)


@commands.command("list_imports")
@options.as_json
@options.on_site
def list_imports(as_json: bool) -> None:
    """List the imports, with the numbers that undo_import takes."""
    from occurrences.models import ImportRun

    listed = [
        {
            "id": run.pk,
            "day": str(run.created_at.date()),
            "file": run.file_name,
            "created": run.created,
            "updated": run.updated,
            "undone": run.undone_at is not None,
        }
        for run in ImportRun.objects.order_by("pk")
    ]
    rows = [list(run.values()) for run in listed]
    show({"imports": listed}, table(list(listed[0]), rows) if listed else "None yet.", as_json)


@commands.command("undo_import")
@click.argument("number", type=int)
@options.as_json
@options.on_site
def undo_import(number: int, as_json: bool) -> None:
    """Remove the reports that an import created, and restore those that it updated."""
    from occurrences.imports.undo import import_undo

    run = import_undo(run_id=number, progress=progress_lines())
    show(run.undo_tally(), "\n".join(run.undo_summary()), as_json)


@commands.command("sync")
@click.argument("area")
@click.option("--service", type=click.Choice(SERVICES, case_sensitive=False), required=True)
@click.option(
    "--taxon",
    "taxa",
    multiple=True,
    metavar="NAME",
    help="Follow these from now on. Default: as before, or all that the area has reports of.",
)
@click.option("--daily/--no-daily", default=None, help="Whether the site repeats it every day.")
@options.as_json
@options.on_site
def sync(area: str, as_json: bool, **following: Any) -> None:
    """Fetch an area's new and changed records from iNaturalist or GBIF."""
    from occurrences.areas import area_named
    from occurrences.sync.services import sync_now, sync_set

    followed = sync_set(area=area_named(area), **following)
    tally, lines = sync_now(sync=followed, user=None, progress=progress_lines())
    show({**tally, "remarks": followed.remarks}, "\n".join(lines), as_json)
