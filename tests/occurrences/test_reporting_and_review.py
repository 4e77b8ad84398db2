import uuid
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.utils import timezone

from occurrences.models import Observation, Review
from occurrences.reviewing import ReviewConflictError, observation_review, review_queue
from tests.support.site import decide, person, submit


@pytest.fixture
def fields(client, volunteer, thistle):
    client.force_login(volunteer)
    place = {"latitude": 40.7, "longitude": -111.9}
    return {"key": uuid.uuid4(), "taxon": thistle.pk, "day": "2026-06-01", **place}


@pytest.mark.parametrize("url", ["/reports/new/", "/api/reports/"])
def test_sending_a_report_twice_stores_one(client, volunteer, fields, url):
    for _ in range(2):
        assert client.post(url, fields).status_code in (201, 302)
    report = Observation.objects.get()
    assert (report.observer, report.status) == (volunteer, "unverified")
    assert report.point.coords == (-111.9, 40.7)


@pytest.mark.parametrize("url", ["/reports/new/", "/api/reports/"])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"latitude": 91}, "A latitude lies between"),
        ({"longitude": 474}, "A longitude lies between"),
        ({"day": timezone.now().date() + timedelta(days=2)}, "in the future"),
        ({"accuracy_m": -1}, "number of metres"),
    ],
)
def test_an_impossible_report_is_refused_with_its_cause(client, fields, url, change, message):
    assert message in client.post(url, fields | change).text
    assert not Observation.objects.exists()


def test_the_latest_review_decides(volunteer, expert, thistle):
    report = submit(volunteer, thistle)
    for decision in ("verified", "rejected"):
        decide(expert, report, decision)
        assert Observation.objects.get().status == decision
    assert [review.decision for review in report.reviews.all()] == ["verified", "rejected"]


@pytest.mark.parametrize("role", ["volunteer", "expert", "manager"])
def test_nobody_reviews_their_own_report(db, thistle, role):
    observer = person(role)
    with pytest.raises(PermissionDenied):
        decide(observer, submit(observer, thistle))
    assert not review_queue(observer).exists()


def test_one_expert_does_not_overwrite_another_unawares(volunteer, expert, thistle):
    report = submit(volunteer, thistle)
    decide(expert, report)
    with pytest.raises(ReviewConflictError, match="Expert 1 has already"):
        observation_review(
            observation_id=report.pk, reviewer=person("expert", 2), decision="rejected"
        )


def test_the_database_refuses_to_change_or_delete_a_review(volunteer, expert, thistle):
    decide(expert, submit(volunteer, thistle))
    for change in (lambda: Review.objects.update(decision="rejected"), Review.objects.all().delete):
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
            change()


def test_review_through_the_api(client, volunteer, expert, thistle):
    report, own = submit(volunteer, thistle), submit(expert, thistle)
    client.force_login(expert)

    def review(report, **more):
        return client.post("/api/reviews/", {"report": report.pk, "decision": "verified", **more})

    assert review(own).status_code == 403
    assert "changed since" in review(report, revision=7).text
    assert review(report).json()["reviewer"] == "Expert 1"
    assert [r["id"] for r in client.get("/api/reports/?status=verified").json()["results"]] == [
        report.pk
    ]


def test_a_hidden_report_shows_others_only_its_cell(client, volunteer, thistle):
    report = submit(volunteer, thistle, (-111.93, 40.77), notes="By the gate")
    Observation.objects.update(private=True)
    shown = client.get(f"/api/reports/{report.pk}/").json()
    assert (shown["longitude"], shown["latitude"], shown["notes"]) == (-111.9, 40.7, "")
    client.force_login(volunteer)
    assert client.get(f"/api/reports/{report.pk}/").json()["longitude"] == -111.93


def test_notes_stay_text_on_the_page(client, volunteer, thistle):
    report = submit(volunteer, thistle, notes="<b>big</b> patch")
    assert "&lt;b&gt;big&lt;/b&gt; patch" in client.get(report.get_absolute_url()).text
