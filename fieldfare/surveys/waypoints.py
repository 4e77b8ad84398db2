"""Named places as files for a GPS unit, Google Earth or a GIS."""

import html
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Waypoint:
    name: str
    description: str
    longitude: float
    latitude: float


def gpx(waypoints: Sequence[Waypoint]) -> bytes:
    root = Element(
        "gpx", xmlns="http://www.topografix.com/GPX/1/1", version="1.1", creator="Fieldfare"
    )
    for point in waypoints:
        # GPX has -180 degrees, but not 180.
        longitude = (round(point.longitude, 6) + 180) % 360 - 180
        element = SubElement(root, "wpt", lat=f"{point.latitude:.6f}", lon=f"{longitude:.6f}")
        _add_texts(element, name=point.name, desc=point.description)
    return tostring(root, "utf-8", xml_declaration=True)


def kml(waypoints: Sequence[Waypoint]) -> bytes:
    root = Element("kml", xmlns="http://www.opengis.net/kml/2.2")
    document = SubElement(root, "Document")
    for point in waypoints:
        element = SubElement(document, "Placemark")
        # A viewer takes the description for HTML.
        description = html.escape(point.description, quote=False)
        _add_texts(element, name=point.name, description=description)
        coordinates = f"{point.longitude:.6f},{point.latitude:.6f}"
        _add_texts(SubElement(element, "Point"), coordinates=coordinates)
    return tostring(root, "utf-8", xml_declaration=True)


def geojson(waypoints: Sequence[Waypoint]) -> bytes:
    features = [
        {
            "type": "Feature",
            "geometry": {"type": "Point", "coordinates": [point.longitude, point.latitude]},
            "properties": {"name": point.name, "description": point.description},
        }
        for point in waypoints
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}).encode()


def _add_texts(parent: Element, **texts: str) -> None:
    for tag, text in texts.items():
        SubElement(parent, tag).text = NOT_IN_XML.sub("", text)


WRITERS = {"gpx": gpx, "kml": kml, "geojson": geojson}
MEDIA_TYPES = {
    "gpx": "application/gpx+xml",
    "kml": "application/vnd.google-earth.kml+xml",
    "geojson": "application/geo+json",
}
