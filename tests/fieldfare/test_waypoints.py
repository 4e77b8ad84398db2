from xml.etree.ElementTree import fromstring

from fieldfare.surveys.waypoints import Waypoint, gpx, kml


def test_gpx_longitudes_stay_below_180():
    points = [Waypoint("A", "", longitude, -16.8) for longitude in (179.9999999, -111.891047)]
    assert [point.get("lon") for point in fromstring(gpx(points))] == ["-180.000000", "-111.891047"]


def test_a_kml_description_is_not_markup():
    root = fromstring(kml([Waypoint("A", "Search for <img src=x>", 8.5, 46.5)]))
    assert root.findtext(".//{*}description") == "Search for &lt;img src=x&gt;"
