"""A planted report is moved within its cell. Nothing that the public can get may change."""

import math
import re
from datetime import date
from io import BytesIO
from zipfile import ZipFile, is_zipfile

import pytest
from django.contrib.gis.geos import Point
from django.core.cache import cache
from django.test import Client
from django.urls import reverse

from occurrences.models import Observation, Taxon
from occurrences.reviewing import latest_review, observation_review
from occurrences.scopes import scope_set
from occurrences.signals import observations_changed
from tests.support.site import person, places, submit

# CSRF tokens, forms' keys and the time.
VARIES_ANYWAY = re.compile(
    rb"\b[A-Za-z0-9]{64}\b|\b[0-9a-f-]{36}\b|\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*"
    rb"|(?:\ba |\d+\xc2\xa0)(?:second|minute)s? ago|\bnow\b"
)


def cell_of(place):
    return tuple(math.floor(degrees * 5) for degrees in place)


def two_sites(island):
    """Return a hit and a miss that share a public cell, but not a region."""
    misses = places(island.good, suitable=False)
    for hit in places(island.good, suitable=True):
        region = island.area.regions.filter(boundary__contains=Point(hit)).first()
        for miss in (miss for miss in misses if region and cell_of(miss) == cell_of(hit)):
            if not region.boundary.contains(Point(miss)):
                return hit, miss, region
    raise AssertionError("No cell spans two regions")


def move(report, place, *, name, accuracy_m):
    report.update(point=Point(place), locality=f"{name} Park", notes=f"By the {name} gate")
    report.update(accuracy_m=accuracy_m)
    observations_changed.send(Observation, observations=report)


def content(client, url, query=None):
    cache.clear()  # of the throttle's counts
    client.cookies.pop("messages", None)  # left by the page before
    reply = client.get(url, query)
    body = reply.getvalue()
    if is_zipfile(BytesIO(body)):
        with ZipFile(BytesIO(body)) as archive:
            body = b"".join(map(archive.read, archive.namelist()))
    return reply.status_code, VARIES_ANYWAY.sub(b"", reply.get("Location", "").encode() + body)


def probes(place, region, taxon):
    """Ask about one place in each way that could tell it from the rest of its cell."""
    x, y = round(place[0], 2), round(place[1], 2)
    sides = {"west": x - 0.006, "south": y - 0.006, "east": x + 0.006, "north": y + 0.006}
    return [
        {"bbox": ",".join(map(str, sides.values())), **sides},
        {"taxon": taxon, **sides},
        {"near": f"{x},{y}", "radius_km": 1, "longitude": x, "latitude": y, **sides},
        {"region": region.pk, "date_from": "2026-01-01", **sides},
        {"area": region.area_id, "ordering": "point", "page_size": 5},
        {"taxon": taxon} | dict.fromkeys(("q", "search", "species", "locality"), "Zanzibar"),
    ]


def tile_at(version, place, z=12):
    x = (place[0] + 180) / 360
    y = (1 - math.asinh(math.tan(math.radians(place[1]))) / math.pi) / 2
    return reverse("habitat_tile", args=[version.pk, z, int(x * 2**z), int(y * 2**z)])


@pytest.mark.parametrize(
    ("role", "reason"),
    [("visitor", "sensitive"), ("volunteer", "private"), ("expert", "sensitive")],
)
def test_nothing_public_depends_on_where_in_its_cell_a_report_lies(
    island, client, rules_for, thistle, role, reason
):
    viewer = None if role == "visitor" else person(role)
    urls = {rule.name: rule for rule in rules_for(viewer) if rule.allows(role)}
    if viewer:
        client.force_login(viewer)
    if role == "expert":
        scope_set(expert=viewer, taxa=[thistle])
    taxon = island.good.taxon.pk
    report = Observation.objects.filter(pk=urls["report"].arguments["pk"])
    report.update(**{reason: True})
    Taxon.objects.filter(pk=taxon).update(sensitive=reason == "sensitive")
    hit, miss, region = two_sites(island)
    queries = probes(hit, region, taxon)
    everything = {key: value for query in queries for key, value in query.items()}
    manager = Client()
    manager.force_login(reviewer := person("manager"))
    observation_review(
        observation_id=report.get().pk,
        reviewer=reviewer,
        decision="verified",
        comment="I know the stand at Timbuktu",
        replaces=latest_review(report.get()).pk,
    )

    move(report, hit, name="Zanzibar", accuracy_m=7)
    requests = [(tile_at(island.good, hit), {})]
    for rule in urls.values():
        takes_queries = content(client, rule.url) != content(client, rule.url, everything)
        requests += [(rule.url, query) for query in [{}, *queries * takes_queries]]
    before = [content(client, *request) for request in requests]
    in_full = content(manager, urls["api-report-detail"].url)[1]
    controls = [(urls["api-report-list"].url, query) for query in queries]
    controls += [(urls["report"].url, {}), (urls["report_points"].url, queries[0])]
    before_in_full = [content(manager, *request) for request in controls]
    move(report, miss, name="Timbuktu", accuracy_m=9000)
    after = [content(client, *request) for request in requests]

    changed = [request for request, a, b in zip(requests, before, after, strict=True) if a != b]
    assert not changed, "\n".join(map(str, changed))
    told = [r for r, (_, body) in zip(requests, after, strict=True) if b"Timbuktu" in body]
    assert not told, "\n".join(map(str, told))
    longitude, latitude = (f"{degrees:.8f}"[:-4].encode() for degrees in miss)
    for request, (status, body) in zip(requests, after, strict=True):
        assert status < 500 or request[0] == urls["health"].url, request  # no worker runs here
        assert not (longitude in body and latitude in body), request
        assert set(re.findall(rb"\w+@example\.org", body)) <= {f"{role}1@example.org".encode()}
    # The same means do find the report for someone who may see it.
    assert b"Zanzibar" in in_full
    for request, earlier in zip(controls, before_in_full, strict=True):
        assert request in requests
        assert content(manager, *request) != earlier, request
    assert longitude in content(manager, urls["api-report-detail"].url)[1]
    assert content(client, urls["photo"].url)[0] == 404


def test_halving_a_box_leads_only_to_the_centre_of_the_cell(client, volunteer, thistle):
    Taxon.objects.update(sensitive=True)
    thistle.refresh_from_db()
    submit(volunteer, thistle, (-111.8123, 40.7876))
    box = [-113.0, 40.0, -111.0, 42.0]
    for axis in [0, 1] * 14:
        half = box.copy()
        half[axis + 2] = middle = (box[axis] + box[axis + 2]) / 2
        cache.clear()
        found = client.get("/api/reports/", {"bbox": ",".join(map(str, half))}).json()["results"]
        box[axis + 2 if found else axis] = middle
    assert box == pytest.approx([-111.9, 40.7] * 2, abs=0.001)


@pytest.mark.parametrize("order", [1, -1], ids=["sensitive first", "sensitive last"])
def test_the_rest_of_the_walk_is_hidden_with_a_sensitive_find(volunteer, expert, thistle, order):
    orchid = Taxon.objects.create(name="Cypripedium", key="cypripedium", sensitive=True)
    for taxon, place in [(orchid, (-111.812, 40.787)), (thistle, (-111.813, 40.786))][::order]:
        submit(volunteer, taxon, place)
    unrelated = [
        submit(volunteer, thistle, (-111.5, 40.787)),
        submit(volunteer, thistle, (-111.813, 40.786), date(2026, 5, 1)),
        submit(expert, thistle, (-111.813, 40.786)),
    ]
    assert list(Observation.objects.filter(hidden=False).order_by("pk")) == unrelated


def test_an_address_in_an_imported_name_is_not_shown(client, volunteer, thistle):
    report = submit(volunteer, thistle)
    Observation.objects.update(observer=None, observer_name="Survey team <team@example.org>")
    assert client.get(f"/api/reports/{report.pk}/").json()["observer"] == "Survey team"
    assert "example.org" not in client.get(report.get_absolute_url()).text
