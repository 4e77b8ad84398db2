import numpy as np
import pytest
from django.contrib.gis.geos import Point
from django.db.models import F
from pyproj import Geod
from scipy.spatial import KDTree

from occurrences import clusters, map_points
from occurrences.models import Observation
from occurrences.reviewing.evidence import MOST_NEARBY, verified_nearby
from occurrences.visibility import observations_for
from tests.support.site import person, submit

UTAH = {"west": -112.5, "south": 40, "east": -111.5, "north": 41}


def drawn(client, view=UTAH, **filters):
    return client.get("/reports/points.json", view | filters).json()


def store(taxon, places, **fields):
    Observation.objects.bulk_create(
        Observation(taxon=taxon, point=Point(*place), source="test", source_id=str(n), **fields)
        for n, place in enumerate(places)
    )


@pytest.mark.parametrize("centre", [(-112, 40.5), (0, 0), (179.5, -89.5)])
def test_a_crowd_is_thinned_and_no_outlier_is_lost(client, thistle, centre):
    rng = np.random.default_rng(0)
    offsets = np.vstack([rng.normal(0, 0.02, (1500, 2)), rng.uniform(-0.5, 0.5, (100, 2))])
    places = np.vstack([offsets, [[0.5, -0.5], [-0.5, 0.5]]]) + centre
    store(thistle, places.tolist())
    view = dict(zip(UTAH, [*np.subtract(centre, 0.5), *np.add(centre, 0.5)], strict=True))

    for filters in ({}, {"taxon": thistle.pk, "status": "unverified"}):
        dots = [point[:2] for point in drawn(client, view, **filters)["points"]]
        assert len(dots) < 200
        assert KDTree(dots).query(places, p=np.inf)[0].max() < 1 / 32
    assert drawn(client, view, status="verified")["points"] == []


@pytest.mark.parametrize("filters", [{}, {"date_from": "2020-01-01"}])
def test_an_obscured_report_is_a_cell_except_to_those_who_may_see_it(client, thistle, filters):
    observer = person("volunteer")
    first, second = (submit(observer, thistle, (x, 40.77)) for x in (-111.83, -111.97))
    Observation.objects.update(private=True)
    cell = [[-111.9, 40.7, 1, "hidden", 0]]
    corner = {"west": -111.81, "south": 40.61, "east": -111.805, "north": 40.615}

    assert drawn(client, **filters)["points"] == drawn(client, corner, **filters)["points"] == cell
    client.force_login(person("volunteer", 2))
    assert drawn(client, **filters)["points"] == cell
    for viewer in (observer, person("manager")):
        client.force_login(viewer)
        assert {point[4] for point in drawn(client, **filters)["points"]} == {first.pk, second.pk}


def test_the_map_leaves_out_absences_and_what_is_not_public(client, volunteer, thistle):
    submit(volunteer, thistle, finding="not_found")
    store(thistle, [(-112, 40.5)], withdrawn=True)
    assert drawn(client)["points"] == drawn(client, status="withdrawn")["points"] == []
    assert len(drawn(client, finding="not_found")["points"]) == 1


def test_the_map_says_when_it_shows_only_the_latest(client, thistle, monkeypatch):
    monkeypatch.setattr(map_points, "MOST_LATEST", 2)
    store(thistle, [(-112, 40.1), (-112, 40.5), (-112, 40.9)])
    assert drawn(client, source="test")["partial"]
    assert not drawn(client)["partial"]


def test_clusters_hold_the_latest_reports_and_say_so(thistle, manager, monkeypatch):
    store(thistle, [(-112, 40.1), (-111.9, 40.5), (-111.9, 40.5002), (0, 0)])
    oldest, second = Observation.objects.order_by("pk").values_list("pk", flat=True)[:2]
    pair = [-111.9, 40.5001, 2, "found", second]

    def gathered():
        return clusters.clusters(observations_for(manager), UTAH, kind=F("finding"))

    assert gathered() == {"points": [pair, [-112, 40.1, 1, "found", oldest]], "partial": False}
    monkeypatch.setattr(clusters, "MOST_GATHERED", 2)
    assert gathered() == {"points": [pair], "partial": True}


def test_the_finds_nearby_are_the_nearest_on_the_ground(thistle, volunteer, manager):
    places = np.random.default_rng(0).uniform(-0.1, 0.1, (300, 2)) + np.array([20, 70])
    store(thistle, places.tolist(), vouched=True)
    metres = Geod(ellps="sphere").inv([20] * 300, [70] * 300, *places.T)[2]
    near = verified_nearby(submit(volunteer, thistle, (20, 70)), manager)
    assert [int(each.source_id) for each in near] == np.argsort(metres)[:MOST_NEARBY].tolist()
