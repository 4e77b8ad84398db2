"""Commands that bring areas and layers into the site."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from config.commands import options
from config.commands.output import progress_lines, show, table, warn
from fieldfare.rasters.derivations import KINDS, Derivation

if TYPE_CHECKING:
    from models_app.models import Layer
    from occurrences.models import StudyArea

commands = click.Group()


@commands.command("add_area")
@click.argument("name")
@options.input_file("--boundary", required=True, help="A file of polygons.")
@click.option("--cell-size", type=float, required=True, metavar="METRES")
@click.option("--crs", help="For files that do not say, and for the grid unless in degrees.")
@options.input_file("--regions", help="Named polygons, such as counties.")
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
@click.argument("files", type=click.Path(exists=True, path_type=Path), nargs=-1, required=True)
@options.categorical
@options.names("--continuous", help="Layers that held classes, and now hold numbers.")
@options.names("--only", help="The bands or variables to add. Default: all.")
@click.option("--mosaic", metavar="NAME", help="Join the files, as tiles of this one layer.")
@options.crs
@options.as_json
@options.on_site
def add_layers(area: str, as_json: bool, **given: Any) -> None:
    """Align rasters to an area's grid. Each layer is named after its file, band or variable."""
    from models_app.layers.services import layers_add
    from occurrences.areas import area_named

    study_area = area_named(area)
    layers = layers_add(area=study_area, trusted=True, progress=progress_lines(), **given)
    _show_layers(study_area, layers, as_json)


@commands.command("derive_layer")
@click.argument("area")
@click.argument("kind", type=click.Choice(list(KINDS)), metavar="KIND")
@click.option("--name", help="Default: after its kind.")
@click.option(
    "--elevation", metavar="LAYER", help="For slope, northness, eastness, ruggedness, tpi."
)
@options.input_file("--features", help="For distance, density and mask.")
@click.option("--nir", metavar="LAYER", help="Near infrared, for ndvi, evi2, ndwi and bsi.")
@click.option("--red", metavar="LAYER", help="For ndvi, evi2 and bsi.")
@click.option("--swir", metavar="LAYER", help="Shortwave infrared, for ndwi and bsi.")
@click.option("--blue", metavar="LAYER", help="For bsi.")
@click.option("--numerator", metavar="LAYER", help="For ratio.")
@click.option("--denominator", metavar="LAYER", help="For ratio.")
@click.option("--layer", metavar="LAYER", help="A layer of classes, for class_mask.")
@options.names("--classes", help="The codes that class_mask leaves out.")
@click.option("--radius", type=float, metavar="METRES", help="For tpi, density and mask.")
@click.option("--inner-radius", type=float, metavar="METRES", help="For tpi.")
@click.option("--scale", type=float, help="First multiply the input layers by this.")
@click.option("--offset", type=float, help="Then add this.")
@options.crs
@options.as_json
@options.on_site
def derive_layer(
    area: str, name: str | None, classes: list[str], as_json: bool, **given: Any
) -> None:
    """Make a layer or a mask from other layers or from vector features.

    KIND is slope, northness, eastness, ruggedness, tpi, distance, density, ndvi, evi2, ndwi, bsi,
    ratio, mask or class_mask.
    """
    from models_app.layers.deriving import layer_derive
    from occurrences.areas import area_named

    study_area = area_named(area)
    layer = layer_derive(
        area=study_area,
        derivation=Derivation.of(classes=[click.INT(code) for code in classes], **given),
        name=name,
        trusted=True,
        progress=progress_lines(),
    )
    _show_layers(study_area, [layer], as_json)


@commands.command("fetch_layers")
@click.argument("area")
@click.argument("names", nargs=-1, required=True)
@options.as_json
@options.on_site
def fetch_layers(area: str, names: tuple[str, ...], as_json: bool) -> None:
    """Download WorldClim layers: elevation, bio1 to bio19, or climate for all 19."""
    from models_app.layers.services import layers_fetch
    from occurrences.areas import area_named

    study_area = area_named(area)
    layers = layers_fetch(area=study_area, names=names, progress=progress_lines())
    _show_layers(study_area, layers, as_json)


@commands.command("list_layers")
@click.argument("area")
@options.as_json
@options.on_site
def list_layers(area: str, as_json: bool) -> None:
    """Show the layers that new maps of an area will use."""
    from models_app.layers.services import layers_in_use
    from occurrences.areas import area_named

    study_area = area_named(area)
    _show_layers(study_area, list(layers_in_use(study_area)), as_json)


@commands.command("remove_layer")
@click.argument("area")
@click.argument("name")
@options.as_json
@options.on_site
def remove_layer(area: str, name: str, as_json: bool) -> None:
    """Leave a layer or a mask out of new maps. Existing versions keep it."""
    from models_app.layers.services import layer_named, layer_withdraw
    from occurrences.areas import area_named

    layer = layer_named(area_named(area), name)
    layer_withdraw(layer)
    show({"removed": layer.name}, f"New maps will not use {layer}.", as_json)


def _show_layers(area: StudyArea, layers: Sequence[Layer], as_json: bool) -> None:
    from models_app.layers.gaps import gap_warnings
    from models_app.layers.services import layers_in_use

    text = table(
        ("layer", "kind", "minimum", "maximum", "cells without a value"),
        [
            (
                layer.name,
                "mask" if layer.is_mask else "classes" if layer.categorical else "numbers",
                *layer.range_labels,
                f"{layer.missing_share:.1%}",
            )
            for layer in layers
        ],
    )
    result = {"layers": [layer.name for layer in layers]}
    if warnings := gap_warnings(list(layers_in_use(area))):
        result["warnings"] = warnings
    show(result, text, as_json)
    warn(warnings)
