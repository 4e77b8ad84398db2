"""Writing layers to storage and to the database, all or none."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import transaction

from fieldfare.errors import InputError
from fieldfare.progress import Progress, part_of
from fieldfare.rasters.align import AlignedLayer, align_layer
from fieldfare.rasters.bands import Band
from jobs.files import new_folder, storing
from models_app.models import Layer
from occurrences.areas import shape_of
from occurrences.models import StudyArea

LONGEST_NAME = 200
MAX_LAYERS_AT_ONCE = 200


class Batch:
    """Write each raster to `path`, then `keep` it."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self.path = Path(cleanup.enter_context(TemporaryDirectory())) / "layer.tif"
        self.made_from: list[tuple[Layer, Collection[Layer]]] = []

    def keep(self, layer: Layer, written: AlignedLayer, made_from: Collection[Layer] = ()) -> Layer:
        (layer.file,) = self._cleanup.enter_context(storing([self.path], new_folder("layers")))
        layer.minimum, layer.maximum = written.minimum, written.maximum
        layer.missing_cells, layer.classes = written.missing_cells, list(written.classes)
        layer.missing_share = written.missing_cells / (written.cells + written.missing_cells)
        layer.gaps, layer.sampled_cells = written.gaps, written.sampled_cells
        self.made_from.append((layer, made_from))
        return layer


@contextmanager
def new_layers(area: StudyArea) -> Iterator[Batch]:
    """On a clean exit, each layer that was kept replaces the one of the same name."""
    with ExitStack() as cleanup:
        batch = Batch(cleanup)
        yield batch
        with transaction.atomic():
            StudyArea.objects.select_for_update(no_key=True).only("pk").get(pk=area.pk)
            for layer, inputs in batch.made_from:
                Layer.objects.filter(area=area, name__iexact=layer.name).update(in_use=False)
                layer.save()
                layer.made_from.add(*inputs)


def bands_store(
    area: StudyArea,
    bands: Sequence[Band],
    *,
    classes: Collection[str] = (),
    crs: str | None = None,
    progress: Progress,
) -> list[Layer]:
    layers, boundary = [], shape_of(area)
    with new_layers(area) as batch:
        for index, band in enumerate(bands):
            layer = Layer(
                area=area,
                name=band.name,
                categorical=band.name.casefold() in classes,
                source_name=band.source,
                source_sha256=band.sha256,
            )
            is_whole_file = Path(band.source).stem == band.name
            written = align_layer(
                band.paths,
                batch.path,
                grid=area.grid,
                boundary=boundary,
                categorical=layer.categorical,
                crs=crs,
                band=band.number,
                name=band.source if is_whole_file else f"{band.name} ({band.source[:80]})",
                progress=part_of(progress, index / len(bands), (index + 1) / len(bands)),
            )
            layers.append(batch.keep(layer, written))
    return layers


def chosen_bands(
    bands: Sequence[Band], *, only: Collection[str], **kinds: Collection[str]
) -> list[Band]:
    """Return the bands named in `only`, or all. Each name that the user gave must be a band's."""
    known = {band.name.casefold() for band in bands}
    for mark, names in {"wanted": only, **kinds}.items():
        for name in names:
            if name.casefold() not in known:
                raise InputError(
                    f"{name} is marked as {mark}, but the layers are named: {_listed(bands)}."
                )
    wanted = {name.casefold() for name in only} or known
    chosen = [band for band in bands if band.name.casefold() in wanted]
    if len(chosen) > MAX_LAYERS_AT_ONCE:
        raise InputError(
            f"That makes {len(chosen):,} layers, and the limit is {MAX_LAYERS_AT_ONCE} at once. "
            f"Join tiles with --mosaic, or choose with --only among: {_listed(chosen)}."
        )
    counts = Counter(band.name.casefold() for band in chosen)
    for band in chosen:
        check_name(band.name)
        if counts[band.name.casefold()] > 1:
            raise InputError(
                f"{band.source}: two layers would be named {band.name}. Rename one, or join "
                "tiles with --mosaic."
            )
    return chosen


def check_name(name: str) -> None:
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise InputError(
            f"A layer's name must have 1 to {LONGEST_NAME} printable characters, "
            f"unlike {name[:LONGEST_NAME]!r}."
        )


def _listed(bands: Sequence[Band]) -> str:
    return ", ".join(band.name for band in bands[:30]) + (", …" if len(bands) > 30 else "")
