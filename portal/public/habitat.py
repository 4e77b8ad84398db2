"""What the public may see of the habitat models."""

from collections.abc import Collection
from pathlib import Path

from django.contrib.gis.geos import Point
from django.db.models import QuerySet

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

    path = version.raster("public")
    if not path.exists():
        generalise(version.raster("suitable"), path)
    return path


def has_habitat_at(version: ModelVersion, place: Point) -> bool:
    from fieldfare.rasters.grid import Grid
    from fieldfare.rasters.sampling import values_at
    from fieldfare.rasters.source import open_raster

    with open_raster(public_raster(version)) as raster:
        cells = Grid.of(raster).cells_at([place.x], [place.y])
        return bool(values_at(raster, cells)[0] == 1)
