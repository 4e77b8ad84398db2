import hashlib
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import transaction
from django.db.models import QuerySet

from fieldfare.errors import InputError
from fieldfare.progress import Progress, part_of, silent
from fieldfare.rasters import stack
from fieldfare.rasters.align import align_layer, band_names
from jobs.files import local_path, new_folder, storing
from models_app.models import Layer
from occurrences.areas import shape_of
from occurrences.models import StudyArea


@dataclass(frozen=True)
class Band:
    file: Path
    number: int
    name: str


def layers_in_use(area: StudyArea) -> QuerySet[Layer]:
    return Layer.objects.filter(area=area, in_use=True)


def open_stack(layers: Sequence[Layer]) -> stack.LayerStack:
    return stack.LayerStack(
        [stack.Layer(layer.name, local_path(layer.file), layer.categorical) for layer in layers]
    )


def layers_add(
    *,
    area: StudyArea,
    files: Sequence[Path],
    categorical: Collection[str] = (),
    crs: str | None = None,
    progress: Progress = silent,
) -> list[Layer]:
    """Align and store all the files, or none. Each replaces the layer of the same name."""
    bands = [
        Band(file, number, name)
        for file in files
        for number, name in enumerate(band_names(file), start=1)
    ]
    _check_names(bands, categorical)
    # A layer's kind is stored once: a newer file of class codes must not turn into numbers.
    stored = layers_in_use(area).filter(categorical=True).values_list("name", flat=True)
    classes = {name.casefold() for name in (*categorical, *stored)}
    layers = []
    with ExitStack() as cleanup:
        aligned = Path(cleanup.enter_context(TemporaryDirectory())) / "layer.tif"
        for index, band in enumerate(bands):
            layer = Layer(area=area, name=band.name, categorical=band.name.casefold() in classes)
            step = part_of(progress, index / len(bands), (index + 1) / len(bands))
            _align(layer, band, aligned, crs, step)
            (layer.file,) = cleanup.enter_context(storing([aligned], new_folder("layers")))
            layers.append(layer)
        with transaction.atomic():
            StudyArea.objects.select_for_update(no_key=True).only("pk").get(pk=area.pk)
            for layer in layers:
                layers_in_use(area).filter(name__iexact=layer.name).update(in_use=False)
                layer.save()
    return layers


def layer_withdraw(layer: Layer) -> None:
    """Leave a layer out of later training. The versions made with it keep it."""
    Layer.objects.filter(pk=layer.pk).update(in_use=False)


def _check_names(bands: Sequence[Band], categorical: Collection[str]) -> None:
    names = Counter(band.name.casefold() for band in bands)
    for band in bands:
        if names[band.name.casefold()] > 1:
            raise InputError(
                f"{band.file.name}: two layers would be named {band.name}. Rename one."
            )
    for name in categorical:
        if name.casefold() not in names:
            raise InputError(
                f"{name} is marked as categorical, but the layers are named: "
                f"{', '.join(band.name for band in bands)}."
            )


def _align(
    layer: Layer, band: Band, destination: Path, crs: str | None, progress: Progress
) -> None:
    aligned = align_layer(
        band.file,
        destination,
        grid=layer.area.grid,
        boundary=shape_of(layer.area),
        categorical=layer.categorical,
        crs=crs,
        band=band.number,
        progress=progress,
    )
    layer.minimum, layer.maximum = aligned.minimum, aligned.maximum
    layer.missing_share = aligned.missing_cells / (aligned.cells + aligned.missing_cells)
    layer.source_name = band.file.name
    with band.file.open("rb") as source:
        layer.source_sha256 = hashlib.file_digest(source, "sha256").hexdigest()
