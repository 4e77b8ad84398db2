from pathlib import Path
from typing import cast

import shapely
from django.contrib.gis.geos import GEOSGeometry, MultiPolygon
from django.db import IntegrityError, transaction

from fieldfare.errors import InputError
from occurrences.models import Region, StudyArea

LONGEST_NAME = 100


def area_named(name: str) -> StudyArea:
    area = StudyArea.objects.filter(name__iexact=name.strip()).first()
    if area is None:
        known = ", ".join(StudyArea.objects.values_list("name", flat=True))
        advice = f"The areas are: {known}." if known else "Add one with add_area."
        raise InputError(f"There is no study area named {name}. {advice}")
    return area


def shape_of(area: StudyArea) -> shapely.MultiPolygon:
    return shapely.from_wkb(bytes(area.boundary.wkb))


def area_add(
    *,
    name: str,
    boundary: Path,
    cell_size: float,
    crs: str | None = None,
    regions: Path | None = None,
    trusted: bool = False,
) -> StudyArea:
    """`crs` serves files that declare none and, unless it is in degrees, the grid."""
    from fieldfare.rasters.area_grid import count_cells, grid_for_boundary
    from fieldfare.rasters.crs import parse_crs
    from fieldfare.vectors import read_boundary, read_regions

    name = name.strip()
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"An area's name must have 1 to {LONGEST_NAME} characters.")
    outline = read_boundary(boundary, crs=crs, trusted=trusted)
    named_regions = read_regions(regions, crs=crs, trusted=trusted) if regions else {}
    grid_crs = crs if crs and parse_crs(crs).is_projected else None
    grid = grid_for_boundary(outline, cell_size=cell_size, crs=grid_crs)
    area = StudyArea(
        name=name,
        boundary=stored_shape(outline),
        cell_size=cell_size,
        cells=count_cells(grid, outline),
        crs=grid.crs,
        transform=list(grid.transform)[:6],
        width=grid.width,
        height=grid.height,
    )
    try:
        with transaction.atomic():
            area.save()
            Region.objects.bulk_create(
                Region(area=area, name=region, boundary=stored_shape(shape))
                for region, shape in named_regions.items()
            )
    except IntegrityError as error:
        raise InputError(f"A study area named {name} exists already.") from error
    return area


def stored_shape(shape: shapely.MultiPolygon) -> MultiPolygon:
    return cast(MultiPolygon, GEOSGeometry(memoryview(shape.wkb), srid=4326))
