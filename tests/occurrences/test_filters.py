from datetime import date

import pytest
from django.contrib.auth.models import AnonymousUser

from occurrences.filters import ReportFilter
from occurrences.models import Observation
from occurrences.visibility import observations_for
from tests.support.site import decide, submit


def matching(viewer=None, **query):
    chosen = ReportFilter(query, observations_for(viewer or AnonymousUser()))
    assert chosen.is_valid(), chosen.errors
    return set(chosen.qs)


def test_each_filter_keeps_what_it_names(volunteer, manager, thistle):
    utah = submit(volunteer, thistle, (-111.9, 40.7), date(2024, 5, 1))
    fiji = submit(volunteer, thistle, (179.99, -16.8), date(2025, 5, 1), finding="not_found")
    decide(manager, utah)

    assert matching(taxon=thistle.pk, source="site") == {utah, fiji}
    assert matching(source="gbif") == set()
    assert matching(status="verified") == matching(date_to="2024-05-01") == {utah}
    assert matching(finding="not_found") == matching(date_from="2025-05-01") == {fiji}
    assert matching(bbox="-112,40,-111,41") == {utah}
    assert matching(bbox="179,-17,-179,-16") == matching(near="-179.99,-16.8") == {fiji}
    # A tenth of a degree of latitude is 11.1 km.
    assert matching(near="-111.9,40.8", radius_km="11.2") == {utah}
    assert matching(near="-111.9,40.8", radius_km="11") == set()


def test_a_hidden_report_is_matched_where_the_viewer_sees_it(volunteer, thistle):
    garden = submit(volunteer, thistle, (-111.83, 40.77))
    Observation.objects.update(private=True)
    at_point, at_centre = "-111.84,40.76,-111.82,40.78", "-111.91,40.69,-111.89,40.71"

    assert matching(bbox=at_centre) == matching(volunteer, bbox=at_point) == {garden}
    assert matching(bbox=at_point) == matching(volunteer, bbox=at_centre) == set()


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("bbox=1,2,3", "bbox"),
        ("bbox=0,50,1,40", "bbox"),
        ("near=nan,0", "near"),
        ("near=40.7,-111.9", "near"),
        ("radius_km=5", "near"),
        ("near=0,0&radius_km=1e9", "radius_km"),
        ("date_from=2025-01-01&date_to=2024-01-01", "date_to"),
        ("region=99999999999999999999999", "region"),
    ],
)
def test_a_bad_filter_is_refused_by_name(db, client, query, field):
    reply = client.get(f"/api/reports/?{query}")
    assert (reply.status_code, list(reply.json())) == (400, [field])
