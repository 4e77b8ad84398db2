from datetime import timedelta

import pyogrio
import pytest
import shapely

from fieldfare.surveys.design import Design
from occurrences.models import Observation, Taxon
from occurrences.reporting import observation_edit
from occurrences.scopes import scope_set
from tests.support.site import command, decide, person, run_jobs, submit
from validation.acting import plans
from validation.acting.planning import plan_create
from validation.models import Score
from validation.models.surveys import Plan


@pytest.fixture
def plan(island):
    made = plan_create(version=island.good, design=Design(sites=10))
    made.opened_on -= timedelta(days=10)
    made.save()
    return made


def place(plan, *, random):
    return plan.sites.filter(random=random).first().point.coords


def report_at(plan, observer, *, random=False, days=1, **more):
    day = plan.opened_on + timedelta(days)
    return submit(observer, plan.version.taxon, place(plan, random=random), day, **more)


def outcome(plan, report):
    return Score.objects.get(version=plan.version, observation=report).outcome


def test_place_and_date_decide_whether_a_report_is_guided(plan, volunteer, expert):
    led, free = report_at(plan, volunteer), report_at(plan, volunteer, random=True)
    earlier = report_at(plan, volunteer, days=-1)
    assert set(Observation.objects.filter(observer=volunteer).values_list("prompt")) == {("own",)}
    plan.closed_on = plan.opened_on + timedelta(days=3)
    plan.save()
    queued, later = report_at(plan, volunteer, days=3), report_at(plan, volunteer, days=4)
    for report in (led, free, earlier, queued, later):
        decide(expert, report)
    assert [outcome(plan, r) for r in (led, queued, earlier, later)] == ["guided"] * 2 + ["hit"] * 2
    assert outcome(plan, free) in ("hit", "miss")

    observation_edit(
        observation_id=led.pk, observer=volunteer, changes={"day": later.first_day + timedelta(1)}
    )
    decide(expert, led)
    assert outcome(plan, led) == "hit"


def test_a_crew_takes_the_file_and_its_records_are_imported_later(plan, island, tmp_path):
    expected = [site.point.coords for site in plan.sites.all()]
    for ending in ("kml", "geojson", "gpx"):
        command("export_plan", plan.pk, path := tmp_path / f"sites.{ending}")
        points = shapely.get_coordinates(shapely.from_wkb(pyogrio.raw.read(path, layer=0)[2]))
        assert list(map(tuple, points)) == expected
        assert "random" not in path.read_text()
    rows = [f"{plan.version.taxon},{x},{y},{plan.opened_on}" for x, y in points]
    header = "scientificName,decimalLongitude,decimalLatitude,eventDate"
    (records := tmp_path / "crew.csv").write_text("\n".join([header, *rows]))
    before = command("validate", island.area, "--taxon", plan.version.taxon)["taxa"][0]
    command("import_records", records, "--verified")
    after = command("validate", island.area, "--taxon", plan.version.taxon)["taxa"][0]
    assert after["reports"] == before["reports"] + 2
    assert after["excluded"]["guided"] == before["excluded"].get("guided", 0) + 8
    (listed,) = command("plans", island.area)["plans"]
    assert (listed["sites"], listed["random"], listed["searched"], listed["found"]) == (
        10,
        2,
        10,
        10,
    )


def test_a_private_report_changes_nothing_that_others_see(plan, client, volunteer, expert):
    x, y = place(plan, random=False)
    client.force_login(person("volunteer", 2))

    def seen():
        return client.get("/api/open-sites/", {"longitude": x, "latitude": y}).json()

    before = seen()
    assert (len(before), before[0]["distance_km"]) == (10, 0)
    at_site = report_at(plan, volunteer, private=True)
    corner = [degrees + 0.09 for degrees in Observation.objects.get(pk=at_site.pk).public_point]
    elsewhere = submit(volunteer, plan.version.taxon, corner, plan.opened_on, private=True)
    for report, prompt in ((at_site, "map"), (elsewhere, "own")):
        decide(expert, report)
        assert Observation.objects.get(pk=report.pk).prompt == prompt
        assert client.get(f"/api/reports/{report.pk}/").json()["prompt"] is None
    assert seen() == before
    assert plans.open_sites(volunteer).count() == 9

    command("close_plan", plan.pk)
    assert seen() == []
    again = plan_create(version=plan.version, design=Design(sites=10))
    assert [s.point for s in again.sites.all()] == [s.point for s in plan.sites.all()]
    report_at(again, volunteer, days=0, finding="not_found")
    assert len(seen()) == 9


def test_a_sensitive_taxons_plan_is_for_managers_and_experts_in_scope(
    plan, island, client, volunteer, expert
):
    Taxon.objects.filter(pk=plan.version.taxon_id).update(sensitive=True)
    client.force_login(volunteer)
    assert client.get(f"/api/plans/{plan.pk}/sites.gpx").status_code == 404
    assert (plans.sites_for(volunteer).count(), plans.sites_for(expert).count()) == (0, 10)
    scope_set(expert=expert, taxa=[island.failing.taxon])
    assert not plans.sites_for(expert)
    region = island.area.regions.get(boundary__intersects=plan.sites.first().point)
    scope_set(expert=expert, regions=[region])
    assert set(plans.sites_for(expert)) == set(plan.sites.filter(point__intersects=region.boundary))


def test_a_plan_by_api_is_the_plan_by_command(island, client, manager):
    client.force_login(manager)
    layer = island.area.layers.filter(categorical=False).first()
    asked = {"version": island.good.pk, "sites": 6, "access": layer.pk}
    assert "together with a limit" in client.post("/api/plans/", asked).json()["detail"]
    assert client.post("/api/plans/", asked | {"limit": layer.maximum}).status_code == 202
    job, first = run_jobs(), Plan.objects.get()
    assert job.next_url == first.get_absolute_url()
    assert client.post(f"/api/plans/{first.pk}/close/").json()["closed_on"]
    options = "--sites", 6, "--access", layer.name, "--limit", layer.maximum
    second = command("plan_survey", island.area, "--taxon", island.good.taxon, *options)
    a, b = (client.get(f"/api/plans/{pk}/sites/").json() for pk in (first.pk, second["id"]))
    assert [site | {"name": ""} for site in a] == [site | {"name": ""} for site in b] != []
