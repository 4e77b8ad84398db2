import threading
from itertools import pairwise

import pytest
from django.contrib.gis.geos import GEOSGeometry
from django.utils import timezone

from occurrences.models import ImportRun, Observation, StudyArea
from occurrences.models.sync import Sync
from occurrences.sync.client import ServiceError
from occurrences.tasks import start_due_syncs
from tests.occurrences.imports.services import Services
from tests.support.site import command, run_jobs

BOTH = pytest.mark.parametrize("service", ["inaturalist", "gbif"])
TRIANGLE = "SRID=4326;MULTIPOLYGON(((8 46, 10 46, 8 48, 8 46)))"


@pytest.fixture(autouse=True)
def area(db):
    grid = {"cell_size": 1, "cells": 1, "crs": "", "transform": [], "width": 1, "height": 1}
    return StudyArea.objects.create(name="Vale", boundary=GEOSGeometry(TRIANGLE), **grid)


@pytest.fixture(autouse=True)
def server(settings, monkeypatch):
    """The services, on a clock that moves only while the client sleeps."""
    with Services() as server:
        settings.INATURALIST_API = settings.GBIF_API = f"{server.address}/v1"

        def sleep(seconds):
            server.now += seconds

        monkeypatch.setattr("occurrences.sync.client.sleep", sleep)
        monkeypatch.setattr("occurrences.sync.client.monotonic", lambda: server.now)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def sync(service, taxon="Aus bus"):
    return command("sync", "Vale", "--service", service, "--taxon", taxon)


def fill(server, count):
    for number in range(1, count + 1):
        server.add(number, 8 + number / 1000)


@BOTH
def test_a_sync_fetches_every_page_at_its_pace_and_then_only_changes(server, service):
    fill(server, 650)
    server.add(700, 9.9, 47.9)
    server.add(701, name="Aus cus")
    assert sync(service)["created"] == 650
    assert all(b["at"] - a["at"] >= 1 for a, b in pairwise(server.requests))
    report = Observation.objects.get(source="inaturalist", source_id="1")
    assert (report.point.coords, report.status) == ((8.001, 46.5), "verified")
    assert (report.licence, str(report.first_day)) == ("CC-BY-NC", "2020-05-26")

    assert (sync(service)["read"], ImportRun.objects.count()) == (0, 1)
    server.add(1, 8.2, changed=timezone.now())
    server.add(800, changed=timezone.now())
    tally = sync(service)
    assert (tally["read"], tally["created"], tally["updated"]) == (2, 1, 1)


@BOTH
@pytest.mark.parametrize("fault", [503, 200], ids=["down", "unreadable"])
def test_a_failed_sync_goes_on_from_where_it_stopped(server, service, fault):
    fill(server, 650)
    server.faults = dict.fromkeys(range(2, 99), (fault, {}))
    with pytest.raises(ServiceError, match="next run goes on"):
        sync(service)
    kept = Observation.objects.count()
    assert kept == {"inaturalist": 200, "gbif": 300}[service] and Sync.objects.get().failure
    server.faults = {}
    tally = sync(service)
    assert (tally["read"], tally["created"], Sync.objects.get().failure) == (650 - kept,) * 2 + (
        "",
    )


def test_it_backs_off_when_told_to(server):
    server.add(1)
    server.faults = {0: (429, {}), 1: (429, {}), 2: (429, {"Retry-After": "120"})}
    assert sync("gbif")["created"] == 1
    assert [b["at"] - a["at"] for a, b in pairwise(server.requests)] == [5, 15, 120, 1]


def test_it_stops_at_the_daily_limit(server, monkeypatch):
    monkeypatch.setattr("occurrences.sync.client.REQUESTS_PER_DAY", 2)
    fill(server, 300)
    for _ in range(2):
        with pytest.raises(ServiceError, match="today's 2 requests"):
            sync("inaturalist")
    assert len(server.requests) == 2


def test_gbif_is_searched_in_parts_when_its_offsets_cannot_reach(server, monkeypatch):
    monkeypatch.setattr("occurrences.sync.gbif.DEEPEST_RECORD", 400)
    server.deepest_offset = 400
    fill(server, 900)
    assert sync("gbif")["created"] == 900
    for number in range(1000, 1401):
        server.add(number, 8.3, 46.3, changed=timezone.now())
    assert "than its search can list" in sync("gbif")["remarks"][0]


def test_gbif_is_never_asked_for_the_offsets_that_it_restricts(server):
    for number in range(10_001):
        server.add(number, 9.5 + number / 25_000, 47.9)
    assert not sync("gbif")["remarks"]
    assert 3000 < max(int(request.get("offset", 0)) for request in server.requests) < 10_000


def test_both_services_give_one_report(server):
    server.add(1)
    assert [sync(service)["created"] for service in ("gbif", "inaturalist")] == [1, 0]
    server.add(1, changed=timezone.now())
    server.add(2, changed=timezone.now(), dataset="another", status="ABSENT")
    assert sync("gbif")["unchanged"] == 1
    reports = Observation.objects.order_by("pk").values_list("source", "finding", "notes")
    assert list(reports) == [("inaturalist", "found", "By the gate"), ("gbif", "not_found", "")]


def test_records_that_leave_the_search_are_followed(server):
    fill(server, 2)
    sync("inaturalist")
    server.add(1, name="Aus cus", grade="needs_id", changed=timezone.now())
    server.add(2, None, None, changed=timezone.now())
    sync("inaturalist")
    renamed, private = Observation.objects.order_by("source_id")
    assert (renamed.taxon.name, renamed.status, private.hidden) == ("Aus cus", "unverified", True)


@BOTH
def test_a_name_that_the_service_lacks_fetches_nothing(server, service):
    server.add(1)
    tally = sync(service, "Aus dus")
    assert tally["read"] == 0 and "no one taxon named Aus dus" in tally["remarks"][0]


def test_nothing_is_fetched_until_a_manager_turns_it_on(server, client, manager, area, load):
    def tick():
        start_due_syncs(timestamp=0)
        return run_jobs()

    server.add(1)
    client.force_login(manager)
    new = {"area": area.pk, "service": "gbif"}
    assert "name the species" in client.post("/manage/imports/sync/", new).text
    load("taxon,lon,lat\nAus bus,8.1,46.1\nAus cus,20,20\n")
    url = client.post("/manage/imports/sync/", new).url
    assert client.get("/api/syncs/").json()["results"][0]["taxa"] == ["Aus bus"]
    assert (tick(), server.requests) == (None, [])
    assert client.post("/api/syncs/", new | {"daily": True}, "application/json").status_code == 201
    job = tick()
    assert (job.state, tick()) == ("done", job)
    assert "1 created" in client.get(url).text
