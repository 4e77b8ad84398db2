"""Options and argument types that several commands share."""

from collections.abc import Callable
from datetime import date, datetime
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
KINDS = click.Choice(["suitability", "risk"], case_sensitive=False)
OUTPUT_FOLDER = click.Path(file_okay=False, path_type=Path)


def _day(context: click.Context, option: click.Parameter, moment: datetime | None) -> date | None:
    return moment.date() if moment else None


def comma_list(
    context: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> list[str]:
    return [name.strip() for names in given for name in names.split(",") if name.strip()]


as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
crs = click.option("--crs", help="Coordinate system of files that do not say, such as EPSG:32612.")
date_order = click.option(
    "--date-order", metavar="dmy|mdy|ymd", help="Order of dates such as 03/04/2020."
)
day = partial(click.option, type=click.DateTime(["%Y-%m-%d"]), callback=_day, metavar="YYYY-MM-DD")
until = day("--until", help="The cut-off: the last day of the training reports.")
categorical = click.option(
    "--categorical",
    multiple=True,
    callback=comma_list,
    metavar="NAME,...",
    help="Layers that hold class codes.",
)
taxon = click.option("--taxon", metavar="NAME", help="Scientific or common name.")
required_taxon = click.option(
    "--taxon", metavar="NAME", required=True, help="Scientific or common name."
)
kind = click.option("--kind", type=KINDS, help="Default: suitability, if the taxon has both.")
version = click.option("--version", "number", type=int, help="Default: the current version.")


def on_site(command: Callable[..., None]) -> Callable[..., None]:
    """Open the site's database before the command runs."""

    @wraps(command)
    def run(**options: Any) -> None:
        from config.home import open_home
        from config.scratch import scratch_folder
        from config.startup import open_site

        open_site()
        with scratch_folder(open_home()):
            command(**options)

    return run
