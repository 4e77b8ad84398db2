from typing import TYPE_CHECKING

from django.shortcuts import get_object_or_404

from accounts.models import User
from fieldfare.errors import InputError
from occurrences.areas import area_named
from occurrences.models import Region
from validation.models.land import Property

if TYPE_CHECKING:
    from portal.land.holding import Holding


def land_of(viewer: User, kind: str, pk: str) -> tuple[Region | Property, Holding]:
    """Find a region, or one of the viewer's own properties."""
    from portal.land.holding import Holding

    if kind == "regions":
        land: Region | Property = get_object_or_404(Region, pk=pk)
    else:
        land = get_object_or_404(viewer.properties, pk=pk)
    return land, Holding(land.boundary, viewer)


def region_named(area_name: str, name: str) -> Region:
    area = area_named(area_name)
    if region := area.regions.filter(name__iexact=name.strip()).first():
        return region
    known = ", ".join(area.regions.values_list("name", flat=True)) or "none"
    raise InputError(f"{area} has no region named {name}. Its regions are: {known}.")
