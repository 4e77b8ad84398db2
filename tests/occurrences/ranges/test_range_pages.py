import io

import pandas as pd
import pyogrio
import pytest
import shapely
from django.contrib.gis.geos import Point
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from pyproj import Geod

from occurrences.models import Observation, Scope, Taxon, TaxonRange
from occurrences.ranges import updating
from occurrences.scopes import scope_set
from occurrences.signals import observations_changed
from occurrences.taxa import taxa_ensure
from tests.support.site import person


def corner_reports(client, taxon):
    corners = client.get(f"/api/ranges/{taxon.pk}/shape/").json()["corners"]
    return {pk for corner in corners for pk in corner["reports"]}


def download(client, name):
    return pd.read_csv(io.BytesIO(client.get(f"/api/ranges/{name}").content))


def test_an_expert_leaves_a_corner_out_sees_the_effect_and_puts_it_back(
    client, square, find, thistle, expert
):
    strays = [find(thistle, (20, 50)) for _ in range(2)]
    client.force_login(expert)
    assert reverse("range", args=[thistle.pk]) in client.get(f"/explore/species/{thistle.pk}/").text
    assert strays[1].pk in corner_reports(client, thistle)
    before = TaxonRange.objects.get().eoo_km2

    posted = {"report_id": strays[0].pk, "reason": "<b>A garden</b>", "whole_place": "on"}
    page = client.post(reverse("range_leave_out", args=[thistle.pk]), posted, follow=True).text
    area = Geod(ellps="WGS84").polygon_area_perimeter([10, 10.5, 10.5, 10], [45, 45, 45.5, 45.5])[0]
    assert f"Before: extent {before:,.0f} km²" in page
    assert f"Now: extent {area / 1e6:,.0f} km²" in page
    assert "&lt;b&gt;A garden" in page
    assert corner_reports(client, thistle) == {report.pk for report in square[:4]}
    assert Observation.objects.get(pk=strays[0].pk).status == "verified"

    client.post(reverse("range_put_back", args=[thistle.pk]), {"report_id": strays[1].pk})
    assert TaxonRange.objects.get().eoo_km2 == before
    client.logout()
    assert "A garden" not in client.get(reverse("range", args=[thistle.pk])).text


def test_leaving_out_takes_a_reason_a_counted_report_and_a_scope(client, square, thistle, expert):
    url, pk = f"/api/ranges/{thistle.pk}/left-out/", square[0].pk
    client.force_login(expert)
    assert client.post(url, {"report": pk, "reason": " "}).status_code == 400
    assert client.post(url, {"report": pk + 99, "reason": "Odd"}).status_code == 400
    assert client.post(url, {"report": pk, "reason": "Odd"}).status_code == 204
    assert [row["reason"] for row in client.get(url).json()] == ["Odd"]
    scope_set(expert=expert, taxa=taxa_ensure([("Carex alba", "", "")]).values())
    assert client.get(url).json() == []
    assert client.post(url, {"report": square[1].pk, "reason": "Odd"}).status_code == 403
    assert client.delete(f"{url}{pk}/").status_code == 403
    Scope.objects.all().delete()
    assert client.delete(f"{url}{pk}/").status_code == 204
    assert TaxonRange.objects.get().records == 5


@pytest.mark.parametrize("role", ["visitor", "volunteer", "other taxa", "one region", "in scope"])
def test_only_those_who_may_see_a_hidden_report_get_a_range_that_depends_on_it(
    client, square, find, thistle, role
):
    hidden = find(thistle, (11.01, 46.01), private=True)
    if role != "visitor":
        client.force_login(viewer := person("volunteer" if role == "volunteer" else "expert", 2))
    if role == "other taxa":
        scope_set(expert=viewer, taxa=taxa_ensure([("Carex alba", "", "")]).values())
    elif role in ("one region", "in scope"):
        scope_set(expert=viewer, taxa=[thistle])
        Scope.objects.update(anywhere=role == "in scope")

    def replies():
        paths = ["", f"{thistle.pk}/", f"{thistle.pk}/shape/", "table.csv", "points.csv"]
        return [client.get(f"/api/ranges/{path}").content for path in paths]

    before = replies()
    moved = Observation.objects.filter(pk=hidden.pk)
    moved.update(point=Point(11.19, 46.19))
    observations_changed.send(Observation, observations=moved)
    assert [a != b for a, b in zip(before, replies(), strict=True)] == [role == "in scope"] * 5
    shown = client.get(f"/api/ranges/{thistle.pk}/").json()
    expected = (6, 0, "VU") if role == "in scope" else (5, 1, "")
    assert (shown["records"], shown["withheld"], shown["category"]) == expected


def test_hiding_takes_effect_before_the_worker_runs(client, square, thistle, monkeypatch):
    assert square[0].pk in corner_reports(client, thistle)
    monkeypatch.setattr(updating, "TAXA_WHILE_WAITING", 0)
    Observation.objects.filter(pk=square[0].pk).update(private=True)
    assert square[0].pk not in corner_reports(client, thistle)
    Taxon.objects.update(sensitive=True)
    assert client.get("/api/ranges/").json()["results"] == []
    assert client.get(f"/api/ranges/{thistle.pk}/shape/").status_code == 404
    assert "To protect this species" in client.get(reverse("range", args=[thistle.pk])).text


def test_downloads_have_the_red_lists_attributes(client, square, find, thistle, manager, tmp_path):
    name = "Carex alba subsp. minor"
    find(taxa_ensure([(name, "", "")])[name], (179.9999, -17), private=True)
    manager.name = "=1+1"
    manager.save()
    client.force_login(manager)
    points = download(client, "points.csv")
    last = points.iloc[-1]
    assert (last.sci_name, last.subspecies, last.dec_long) == ("Carex alba", "minor", 179.9999)
    assert points["data_sens"].tolist() == [0] * 5 + [1]
    assert (last.presence, last.origin, last.seasonal, last.event_year) == (1, 1, 1, 2026)
    assert (last.spatialref, last.basisofrec, last.compiler) == (
        "WGS84",
        "HumanObservation",
        "'=1+1",
    )
    assert len(download(client, f"points.csv?taxon={thistle.pk}")) == 5
    assert download(client, "table.csv?category=CR")["taxon"].tolist() == [name]

    (path := tmp_path / "hulls.zip").write_bytes(client.get("/api/ranges/hulls.zip").content)
    meta, table = pyogrio.read_arrow(path)
    assert meta["crs"] == "EPSG:4326"
    assert table["data_sens"].to_pylist() == [0, 1]
    areas = [
        abs(Geod(ellps="WGS84").geometry_area_perimeter(shape)[0]) / 1e6
        for shape in shapely.from_wkb(table.columns[-1].to_pylist())
    ]
    assert areas == pytest.approx([TaxonRange.objects.get(taxon=thistle).eoo_km2, 4], rel=1e-3)
    for name in ("hulls.zip", "points.csv", "table.csv"):
        assert client.get(f"/api/ranges/{name}?search=nothing").status_code == 200


def test_the_list_puts_the_most_threatened_first_in_a_fixed_number_of_queries(
    client, square, find, django_assert_num_queries
):
    with CaptureQueriesContext(connection) as one:
        client.get(reverse("ranges"))
    expected = len(one)
    find(taxa_ensure([("Zizania rara", "", "")])["Zizania rara"], (3, 4))
    with django_assert_num_queries(expected):
        page = client.get(reverse("ranges")).text
    assert page.index("Zizania") < page.index("Onopordum")
    assert "not a Red List assessment" in page
