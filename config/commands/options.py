"""Options and argument types that several commands share."""

from collections.abc import Callable
from datetime import date, datetime
from functools import partial, reduce, wraps
from pathlib import Path
from typing import Any

import click

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
KINDS = click.Choice(["suitability", "risk"], case_sensitive=False)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)
OUTPUT_FOLDER = click.Path(file_okay=False, path_type=Path)


def _day(context: click.Context, option: click.Parameter, moment: datetime | None) -> date | None:
    return moment.date() if moment else None


def _comma_list(
    context: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> list[str]:
    return [name.strip() for names in given for name in names.split(",") if name.strip()]


def together(*decorators: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Return one decorator that acts as these do when they are written in this order."""
    return lambda command: reduce(lambda inner, add: add(inner), reversed(decorators), command)


input_file = partial(click.option, type=INPUT_FILE)
names = partial(click.option, multiple=True, callback=_comma_list, metavar="NAME,...")
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
crs = click.option("--crs", help="Coordinate system of files that do not say, such as EPSG:32612.")
date_order = click.option(
    "--date-order", metavar="dmy|mdy|ymd", help="Order of dates such as 03/04/2020."
)
encoding = click.option("--encoding", help="Of text that is not UTF-8, such as cp1250.")
day = partial(click.option, type=click.DateTime(["%Y-%m-%d"]), callback=_day, metavar="YYYY-MM-DD")
until = day("--until", help="The cut-off: the last day of the training reports.")
categorical = names("--categorical", help="Layers that hold class codes.")
continuous = names("--continuous", help="Layers that hold amounts, but look like classes.")
taxon = click.option("--taxon", metavar="NAME", help="Scientific or common name.")
required_taxon = click.option(
    "--taxon", metavar="NAME", required=True, help="Scientific or common name."
)
kind = click.option("--kind", type=KINDS, help="Default: suitability, if the taxon has both.")
version = click.option("--version", "number", type=int, help="Default: the current version.")
one_version = together(click.argument("area"), required_taxon, version, kind)
kind_or_suitability = click.option("--kind", type=KINDS, default="suitability", show_default=True)
cleaning = together(
    click.option("--clean", metavar="1A..4D", help="Leave out what this level flags."),
    input_file("--institutions", help="For cleaning step C: a table of names and coordinates."),
    input_file("--native-ranges", help="For cleaning step D: polygons that name their species."),
)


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
