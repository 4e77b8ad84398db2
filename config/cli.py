"""The `fieldfare` command."""

import pkgutil
import sys
from importlib import import_module

import click

import config.commands
from config.geolibraries import drop_foreign_proj_data
from fieldfare.errors import FieldfareError

MODULES = [
    import_module(f"config.commands.{module.name}")
    for module in pkgutil.iter_modules(config.commands.__path__)
]

cli = click.CommandCollection(
    name="fieldfare",
    help="Record species, train habitat maps and test them against later reports.",
    sources=[module.commands for module in MODULES if hasattr(module, "commands")],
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
    except Exception as error:
        from jobs.outages import outage

        if not (reason := outage(error)):
            raise
        sys.exit(f"Error: {reason}")
