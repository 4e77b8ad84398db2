"""What the public may see of the habitat models."""

from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory

from django.contrib.gis.geos import Point
from django.db.models import QuerySet

from jobs.files import file_put
from models_app.models import Kind, ModelVersion, State
from occurrences.models import Taxon


def public_versions(kinds: Collection[str] = (Kind.SUITABILITY,)) -> QuerySet[ModelVersion]:
    """Return the current maps, but none that a sensitive taxon's reports could have trained."""
    sensitive = Taxon.with_merged.filter(sensitive=True).values_list("pk", flat=True)
    current = ModelVersion.objects.filter(state=State.CURRENT, kind__in=kinds)
    return current.exclude(taxon__in=Taxon.objects.covering(sensitive)).defer("summary")


def public_raster(version: ModelVersion) -> Path:
    """A model can light up the one cell of a garden that trained it, so the public gets blocks."""
    from fieldfare.rasters.generalise import generalise

    if not version.raster("public").exists():
        with TemporaryDirectory() as scratch:
            generalise(version.raster("suitable"), made := Path(scratch, "public.tif"))
            with made.open("rb") as content:
                file_put(f"{version.folder}/{made.name}", content)
    return version.raster("public")


def has_habitat_at(version: ModelVersion, place: Point) -> bool:
    from fieldfare.rasters.grid import Grid
    from fieldfare.rasters.sampling import values_at
    from fieldfare.rasters.source import open_raster

    with open_raster(public_raster(version)) as raster:
        cells = Grid.of(raster).cells_at([place.x], [place.y])
        return bool(values_at(raster, cells)[0] == 1)
