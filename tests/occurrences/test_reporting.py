import itertools
import uuid
from datetime import UTC, date, datetime, timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from occurrences.models import Observation, Taxon
from occurrences.reporting import observation_edit
from occurrences.taxa import taxa_ensure
from tests.support.photos import camera_exif, photo_file
from tests.support.site import decide, person, submit

either_way_in = pytest.mark.parametrize("url", ["/reports/new/", "/api/reports/"])
GARDEN, ITS_CELL = (-111.93, 40.77), (-111.9, 40.7)


@pytest.fixture
def fields(client, volunteer, thistle):
    client.force_login(volunteer)
    place = {"latitude": 40.7, "longitude": -111.9}
    return {"key": uuid.uuid4(), "taxon": thistle.pk, "day": "2026-06-01", **place}


@pytest.fixture
def orchid(db):
    taxon = taxa_ensure([("Cypripedium calceolus", "", "")])["Cypripedium calceolus"]
    taxon.sensitive = True
    taxon.save()
    return taxon


def edit(report, photos=(), **changes):
    observation_edit(
        observation_id=report.pk, observer=report.observer, changes=changes, photos=photos
    )
    return Observation.objects.get(pk=report.pk)


@either_way_in
def test_sending_a_report_twice_stores_one(client, volunteer, fields, url):
    for _ in range(2):
        assert client.post(url, fields | {"photos": [photo_file()]}).status_code in (201, 302)
    report = Observation.objects.get()
    assert (report.observer, report.status, report.photos.count()) == (volunteer, "unverified", 1)
    assert (report.finding, report.wild, report.licence) == ("found", True, "CC-BY")


@either_way_in
def test_all_that_the_observer_says_is_stored(client, fields, url):
    said = {
        **{"finding": "treated", "wild": False, "harm": True, "private": True, "prompt": "map"},
        **{"abundance": "12 stems", "infested_area_m2": 4.5, "accuracy_m": 8, "licence": "CC0"},
    }
    client.post(url, fields | said)
    assert Observation.objects.values(*said).get() == said


@either_way_in
def test_not_sure_is_a_report_and_stays_hidden(client, fields, url):
    client.post(url, fields | {"taxon": ""})
    assert Observation.objects.values_list("taxon", "hidden").get() == (None, True)


@either_way_in
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"latitude": 91}, "A latitude lies between"),
        ({"longitude": 474}, "A longitude lies between"),
        ({"day": timezone.now().date() + timedelta(days=2)}, "in the future"),
        ({"day": "0026-06-01"}, "before 1700"),
        ({"accuracy_m": -1}, "number of metres"),
        ({"infested_area_m2": -1}, "square metres"),
        ({"taxon": "", "finding": "not_found"}, "which species"),
    ],
)
def test_an_impossible_report_is_refused_with_its_cause(client, fields, url, change, message):
    assert message in client.post(url, fields | change).text
    assert not Observation.objects.exists()


def test_a_report_made_under_another_account_is_refused(client, volunteer, fields):
    assert client.post("/api/reports/", fields | {"account": volunteer.pk + 1}).status_code == 403
    assert not Observation.objects.exists()


def test_a_report_that_waited_through_a_merge_takes_the_new_taxon(client, fields, thistle, orchid):
    Taxon.objects.filter(pk=thistle.pk).update(merged_into=orchid)
    client.post("/api/reports/", fields)
    assert Observation.objects.values_list("taxon", "hidden").get() == (orchid.pk, True)


def test_today_is_accepted_in_every_time_zone(monkeypatch, volunteer, thistle):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 6, 1, 10, 5, tzinfo=UTC))
    kiritimati = (-157.4, 1.9)
    assert submit(volunteer, thistle, kiritimati, date(2026, 6, 2)).first_day == date(2026, 6, 2)


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Europe/London", "Pacific/Pago_Pago"])
def test_the_date_entered_is_the_date_shown(client, settings, fields, zone):
    settings.TIME_ZONE = zone
    report = client.post("/api/reports/", fields | {"day": "2026-03-29"}).json()
    assert report["first_day"] == report["last_day"] == "2026-03-29"
    assert "29 Mar 2026" in client.get(f"/reports/{report['id']}/").text


@either_way_in
def test_a_photo_never_overrules_the_form(client, fields, url):
    client.post(url, fields | {"latitude": "", "photos": [photo_file(exif=camera_exif())]})
    assert not Observation.objects.exists()
    client.post(url, fields | {"photos": [photo_file(exif=camera_exif())]})
    report = Observation.objects.get()
    assert (report.point.coords, report.first_day) == ((-111.9, 40.7), date(2026, 6, 1))


def test_a_change_to_what_was_ruled_on_reopens_review(volunteer, expert, thistle, orchid):
    report = submit(volunteer, thistle)
    changes = {"taxon": orchid, "latitude": 41, "day": date(2026, 5, 1), "finding": "treated"}
    for name, value in (changes | {"wild": False, "photos": [photo_file()]}).items():
        decide(expert, report)
        revision, report = report.revision, edit(report, **{name: value})
        assert (report.status, report.revision) == ("unverified", revision + 1), name


def test_saving_the_form_with_new_notes_keeps_the_verdict(client, volunteer, expert, thistle):
    report = submit(volunteer, thistle, (-111.123456789012, 40.1 + 0.2), wild=False)
    decide(expert, report)
    client.force_login(volunteer)
    url = f"/reports/{report.pk}/edit/"
    shown = {field.name: field.value() for field in client.get(url).context["form"]}
    client.post(url, {k: v for k, v in shown.items() if v is not None} | {"notes": "By the gate"})
    assert Observation.objects.values_list("status", "notes").get() == ("verified", "By the gate")


def test_an_edit_of_an_outdated_revision_is_refused(volunteer, thistle):
    report = edit(submit(volunteer, thistle), latitude=41)
    with pytest.raises(ValidationError, match="changed since"):
        observation_edit(observation_id=report.pk, observer=volunteer, changes={}, revision=1)


def test_a_site_stays_hidden_when_a_sensitive_taxon_becomes_a_common_one(
    volunteer, thistle, orchid
):
    for first in (orchid, thistle):
        report = edit(edit(submit(volunteer, first, GARDEN), taxon=orchid), taxon=thistle)
        assert report.public_point.coords == ITS_CELL


def test_no_order_of_edits_shows_a_hidden_point(volunteer, thistle, orchid):
    steps = [{"private": False}, {"taxon": None}, {"taxon": thistle}, {"latitude": 40.78}]
    for order in itertools.permutations(steps, 2):
        report = edit(submit(volunteer, thistle, GARDEN, private=True), taxon=orchid)
        for changes in order:
            assert edit(report, **changes).public_point.coords == ITS_CELL


def test_an_observer_hides_a_place_from_all_but_staff(client, volunteer, expert, thistle):
    report = submit(volunteer, thistle, GARDEN, notes="By the gate", abundance="3 at No. 12")
    url = f"/api/reports/{report.pk}/"
    client.force_login(volunteer)
    assert client.patch(url, {"private": True}, "application/json").json()["exact"]
    client.force_login(expert)
    assert client.get(url).json()["longitude"] == GARDEN[0]

    client.force_login(person("volunteer", 2))
    shown = client.get(url).json()
    assert (shown["longitude"], shown["latitude"]) == ITS_CELL
    pages = [url, f"/reports/{report.pk}/", f"/reports/new/?revisit={report.pk}"]
    for page in [*pages, "/api/reports/geojson/"]:
        text = client.get(page).text
        assert not any(secret in text for secret in ("111.93", "40.77", "the gate", "No. 12")), page


def test_a_revisit_starts_from_the_earlier_report(client, volunteer, thistle):
    report = submit(volunteer, thistle, GARDEN, private=True)
    client.force_login(volunteer)
    form = client.get(f"/reports/new/?revisit={report.pk}").context["form"]
    shown = [form[name].value() for name in ("taxon", "longitude", "latitude", "private", "day")]
    assert shown == [thistle.pk, *GARDEN, True, None]


def test_only_its_observer_edits_or_withdraws_a_report(client, volunteer, manager, thistle):
    pk = submit(volunteer, thistle).pk
    client.force_login(manager)
    replies = [
        client.get(f"/reports/{pk}/edit/"),
        client.post(f"/reports/{pk}/withdraw/"),
        client.patch(f"/api/reports/{pk}/", {"notes": "x"}, "application/json"),
        client.post(f"/api/reports/{pk}/withdrawal/"),
    ]
    assert [reply.status_code for reply in replies] == [403] * 4


def test_a_withdrawn_report_leaves_the_site_until_it_is_put_back(client, volunteer, thistle):
    pk = submit(volunteer, thistle).pk
    client.force_login(volunteer)
    client.post(f"/reports/{pk}/withdraw/")
    client.logout()
    assert client.get(f"/reports/{pk}/").status_code == 404
    client.force_login(volunteer)
    assert client.delete(f"/api/reports/{pk}/withdrawal/").json()["status"] == "unverified"


def test_gdal_reads_the_geojson_with_a_hidden_report_as_its_cell(
    client, tmp_path, volunteer, thistle, orchid
):
    import pyogrio.raw
    import shapely

    for private in (False, True):
        submit(volunteer, thistle, GARDEN, private=private)
    submit(person("volunteer", 2), orchid, GARDEN)
    path = tmp_path / "reports.geojson"
    path.write_bytes(client.get(f"/api/reports/geojson/?taxon={thistle.pk}").content)
    cell, point = shapely.from_wkb(pyogrio.raw.read(path, columns=["taxon_name"])[2])
    assert (cell.bounds, point.coords[0]) == ((-112, 40.6, -111.8, 40.8), GARDEN)
    assert "cursor=" in client.get("/api/reports/geojson/?page_size=1").json()["next"]


def test_notes_stay_text_on_the_page(client, volunteer, thistle):
    report = submit(volunteer, thistle, notes="<b>big</b> patch")
    assert "&lt;b&gt;big&lt;/b&gt; patch" in client.get(report.get_absolute_url()).text
