"""An area's layers, as training and the pages use them."""

from collections.abc import Collection, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.db.models import QuerySet

from fieldfare.errors import InputError
from fieldfare.progress import Progress, part_of, silent
from fieldfare.rasters import stack
from jobs.files import local_path
from models_app.models import Layer
from occurrences.areas import shape_of
from occurrences.models import StudyArea


def layers_in_use(area: StudyArea) -> QuerySet[Layer]:
    return Layer.objects.filter(area=area, in_use=True)


def open_stack(layers: Sequence[Layer]) -> stack.LayerStack:
    return stack.LayerStack(
        [stack.Layer(layer.name, local_path(layer.file), layer.categorical) for layer in layers]
    )


def layer_named(area: StudyArea, name: str) -> Layer:
    layer = layers_in_use(area).filter(name__iexact=name.strip()).first()
    if layer is None:
        known = ", ".join(layers_in_use(area).values_list("name", flat=True)) or "none yet"
        raise InputError(f"{area} has no layer named {name}. Its layers are: {known}.")
    return layer


def layer_withdraw(layer: Layer) -> None:
    """Leave a layer out of later training. The versions made with it keep it."""
    Layer.objects.filter(pk=layer.pk).update(in_use=False)


def layers_add(
    *,
    area: StudyArea,
    files: Sequence[Path],
    categorical: Collection[str] = (),
    continuous: Collection[str] = (),
    only: Collection[str] = (),
    mosaic: str | None = None,
    crs: str | None = None,
    trusted: bool = False,
    progress: Progress = silent,
) -> list[Layer]:
    """Align and store all the files, or none. Each replaces the layer of the same name.

    It keeps that layer's kind unless it is named in `categorical` or `continuous`, so that a
    newer file of class codes does not turn into numbers. No upload may be `trusted`.
    """
    from fieldfare.rasters.bands import find_bands, mosaic_of
    from models_app.layers.storing import bands_store, chosen_bands

    stored = layers_in_use(area).filter(categorical=True).values_list("name", flat=True)
    classes = {name.casefold() for name in categorical}
    numbers = {name.casefold() for name in continuous}
    if both := classes & numbers:
        raise InputError(f"{both.pop()} is marked as both categorical and continuous.")
    classes |= {name.casefold() for name in stored} - numbers
    with TemporaryDirectory() as scratch:
        progress(0, "Reading the files")
        bands = find_bands(files, Path(scratch), trusted=trusted, crs=crs)
        if mosaic:
            bands = mosaic_of(bands, mosaic.strip(), Path(scratch), crs)
        bands = chosen_bands(bands, only=only, categorical=categorical, continuous=continuous)
        return bands_store(area, bands, classes=classes, crs=crs, progress=progress)


def layers_fetch(
    *, area: StudyArea, names: Sequence[str], progress: Progress = silent
) -> list[Layer]:
    """Download layers of the catalogue, and store all of them or none."""
    from fieldfare.rasters.catalogue import fetch_bands
    from models_app.layers.storing import bands_store

    with TemporaryDirectory() as scratch:
        bands = fetch_bands(
            names,
            Path(scratch),
            url=settings.LAYER_CATALOGUE_URL,
            boundary=shape_of(area),
            cell_size=area.cell_size,
            progress=part_of(progress, 0, 0.5),
        )
        return bands_store(area, bands, progress=part_of(progress, 0.5, 1))
