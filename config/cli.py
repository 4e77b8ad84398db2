"""The `fieldfare` command."""

import sys

import click

from config.commands import files, layers, maps, people, records, running, taxa
from config.geolibraries import drop_foreign_proj_data
from fieldfare.errors import FieldfareError

cli = click.CommandCollection(
    name="fieldfare",
    help="Record species, train habitat maps and test them against later reports.",
    sources=[module.commands for module in (files, layers, maps, people, records, running, taxa)],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def main() -> None:
    drop_foreign_proj_data()
    try:
        cli(prog_name="fieldfare")
    except FieldfareError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(
            f"Error: {error.filename}: {error.strerror}" if error.filename else f"Error: {error}"
        )
