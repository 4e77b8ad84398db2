"""Commands that bring areas and layers into the site."""

from pathlib import Path

import click

from config.commands import options
from config.commands.output import progress_lines, show, table

commands = click.Group()


@commands.command("add_area")
@click.argument("name")
@click.option("--boundary", type=options.INPUT_FILE, required=True, help="A file of polygons.")
@click.option("--cell-size", type=float, required=True, metavar="METRES")
@click.option("--crs", help="For files that do not say, and for the grid unless in degrees.")
@click.option("--regions", type=options.INPUT_FILE, help="Named polygons, such as counties.")
@options.as_json
@options.on_site
def add_area(
    name: str,
    boundary: Path,
    cell_size: float,
    crs: str | None,
    regions: Path | None,
    as_json: bool,
) -> None:
    """Add a study area, with its equal-area grid."""
    from occurrences.areas import area_add

    area = area_add(
        name=name, boundary=boundary, cell_size=cell_size, crs=crs, regions=regions, trusted=True
    )
    show(
        {"area": area.name, "crs": area.crs, "cells": area.cells},
        f"{area.name} has {area.cells:,} cells of {area.cell_size:g} m.",
        as_json,
    )


@commands.command("add_layers")
@click.argument("area")
@click.argument("files", type=options.INPUT_FILE, nargs=-1, required=True)
@options.categorical
@options.crs
@options.as_json
@options.on_site
def add_layers(
    area: str, files: tuple[Path, ...], categorical: list[str], crs: str | None, as_json: bool
) -> None:
    """Align rasters to an area's grid. Each layer is named after its file."""
    from models_app.layers.services import layers_add
    from occurrences.areas import area_named

    layers = layers_add(
        area=area_named(area),
        files=files,
        categorical=categorical,
        crs=crs,
        progress=progress_lines(),
    )
    text = table(
        ("layer", "kind", "minimum", "maximum", "cells without a value"),
        [
            (
                layer.name,
                "classes" if layer.categorical else "numbers",
                f"{layer.minimum:g}",
                f"{layer.maximum:g}",
                f"{layer.missing_share:.1%}",
            )
            for layer in layers
        ],
    )
    show({"layers": [layer.name for layer in layers]}, text, as_json)
