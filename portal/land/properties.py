"""Adding a property, drawn or uploaded."""

from pathlib import Path
from tempfile import TemporaryDirectory

from django.contrib.gis.geos import MultiPolygon
from django.core.files import File
from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.errors import InputError
from occurrences.areas import stored_shape
from occurrences.models import StudyArea
from validation.models.land import Property

MOST_PROPERTIES = 200
LARGEST_FILE_MB = 10
MOST_CORNERS = 200_000
MOST_PARCELS = 2000


def boundary_read(path: Path, *, crs: str | None, name: str) -> MultiPolygon:
    from fieldfare.vectors import read_boundary

    boundary = stored_shape(read_boundary(path, crs=crs, name=name))
    if boundary.num_coords > MOST_CORNERS or boundary.num_geom > MOST_PARCELS:
        limits = {"name": name, "corners": f"{MOST_CORNERS:,}", "parcels": f"{MOST_PARCELS:,}"}
        text = _("%(name)s has over %(corners)s corners or %(parcels)s parcels. Simplify it.")
        raise InputError(text % limits)
    if not StudyArea.objects.filter(boundary__intersects=boundary).exists():
        raise InputError(_("%(name)s lies outside every study area.") % {"name": name})
    return boundary


def property_add(*, owner: User, name: str, file: File, crs: str | None = None) -> Property:
    if owner.properties.count() >= MOST_PROPERTIES:
        raise InputError(_("You have %(n)s properties. Delete one first.") % {"n": MOST_PROPERTIES})
    if file.size > LARGEST_FILE_MB * 2**20:
        raise InputError(_("A boundary file may have up to %(n)s MB.") % {"n": LARGEST_FILE_MB})
    with TemporaryDirectory() as folder:
        path = Path(folder, f"boundary{Path(str(file.name)).suffix[:10]}")
        path.write_bytes(file.read())
        boundary = boundary_read(path, crs=crs, name=str(file.name))
    return Property.objects.create(owner=owner, name=name, boundary=boundary)
