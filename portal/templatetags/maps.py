"""The one map widget. static/js/map.js reads what it is told here."""

import json
from typing import Any

from django import template
from django.conf import settings
from django.contrib.gis.geos import GEOSGeometry, Point
from django.urls import reverse
from django.utils.translation import gettext as _

from fieldfare.rasters.legends import LEGENDS
from models_app.kinds import Kind, style_of
from occurrences.models import StudyArea

register = template.Library()


@register.inclusion_tag("parts/map.html")
def leaflet_map(
    label: str,
    *,
    area: StudyArea | None = None,
    point: Point | None = None,
    exact: bool = True,
    points_url: str = "",
    tiles_url: str = "",
    size: str = "",
    fit: GEOSGeometry | None = None,
) -> dict[str, Any]:
    """Show an area, or a point (as its public cell unless `exact`), or else every area.

    `fit` is a shape to start on instead.
    """
    options = {
        "basemap": settings.BASEMAP_URL,
        "credit": settings.BASEMAP_CREDIT,
        "outlines": reverse("outlines") + (f"?area={area.pk}" if area else ""),
        "point": point.coords if point else None,
        "exact": exact,
        "points": points_url,
        "tiles": tiles_url,
        "fit": fit.extent if fit else None,
        "text": {
            "cell": _("Obscured: somewhere in this square"),
            "partial": _("These are the latest reports. Zoom in to see more."),
            "failed": _("The reports could not be loaded."),
        },
    }
    return {"label": label, "options": json.dumps(options), "size": size}


@register.simple_tag
def tile_template(route: str, *arguments: Any) -> str:
    """Return a tile route with Leaflet's placeholders for its last three arguments."""
    return reverse(route, args=[*arguments, 0, 0, 0]).replace("/0/0/0.", "/{z}/{x}/{y}.")


@register.inclusion_tag("parts/legend.html")
def legend(style: str, kind: str = Kind.SUITABILITY) -> dict[str, Any]:
    return {"legend": LEGENDS[style_of(kind, style)]}
