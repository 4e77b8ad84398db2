import pytest
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction

from accounts.models import Notice
from fieldfare.errors import InputError
from occurrences.models import Observation, Review
from occurrences.models.review import ReviewPolicy
from occurrences.reviewing import ReviewConflictError, observation_review, review_queue
from occurrences.reviewing.decisions import Seen, observations_review
from occurrences.reviewing.undoing import reviews_undo
from occurrences.scopes import scope_set
from occurrences.visibility import observations_for
from tests.occurrences.test_scopes import add_owl
from tests.support.site import decide, person, submit


def act(reviewer, report, decision, **more):
    return observation_review(
        observation_id=report.pk, reviewer=reviewer, decision=decision, **more
    )


def now(report):
    return Observation.objects.get(pk=report.pk)


def notices(user):
    return list(Notice.objects.filter(user=user).order_by("pk").values_list("text", flat=True))


def test_the_latest_review_decides_and_each_can_be_undone(volunteer, expert, thistle):
    report = submit(volunteer, thistle)
    for decision in ("verified", "rejected"):
        decide(expert, report, decision)
        assert now(report).status == decision
    for status in ("verified", "unverified"):
        reviews_undo(reviewer=expert)
        assert now(report).status == status
    assert report.reviews.count() == len(notices(volunteer)) == 4
    with pytest.raises(InputError, match="no such decision"):
        reviews_undo(reviewer=expert)


@pytest.mark.parametrize("role", ["volunteer", "expert", "manager"])
def test_nobody_reviews_their_own_report(db, thistle, role):
    observer = person(role)
    with pytest.raises(PermissionDenied):
        decide(observer, submit(observer, thistle))
    assert not review_queue(observer).exists()


def test_one_expert_does_not_overwrite_another_unawares(volunteer, expert, thistle):
    report, other = submit(volunteer, thistle), person("expert", 2)
    decide(expert, report)
    with pytest.raises(ReviewConflictError, match="Expert 1 has already"):
        act(other, report, "rejected")
    decide(other, report, "rejected")
    with pytest.raises(ReviewConflictError, match="since your decision"):
        reviews_undo(reviewer=expert)
    assert now(report).status == "rejected"


def test_the_database_refuses_to_change_or_delete_a_review(volunteer, expert, thistle):
    decide(expert, submit(volunteer, thistle))
    for change in (lambda: Review.objects.update(decision="rejected"), Review.objects.all().delete):
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
            change()


def test_a_verdict_belongs_to_the_taxon_that_was_reviewed(volunteer, expert, thistle):
    report, owl = submit(volunteer, thistle), add_owl()
    Observation.objects.update(source_verdict="verified")
    scope_set(expert=expert, taxa=[thistle])
    act(expert, report, "reidentified", taxon=owl)
    assert (now(report).taxon, now(report).status) == (owl, "unverified")
    assert not observations_for(expert).get().exact
    with pytest.raises(ReviewConflictError, match="changed since"):
        act(person("expert", 2), report, "verified", revision=1)
    reviews_undo(reviewer=expert)
    assert (now(report).taxon, now(report).status) == (thistle, "verified")


def test_a_sensitive_site_stays_hidden_under_a_common_name(volunteer, expert, thistle):
    report = submit(volunteer, add_owl(), (-111.93, 40.77))
    act(expert, report, "reidentified", taxon=thistle)
    shown = observations_for(AnonymousUser()).get()
    assert (shown.taxon, shown.status) == (thistle, "verified")
    assert shown.shown_point.coords == (-111.9, 40.7)


def test_a_bulk_decision_is_whole_and_gives_each_observer_one_notice(volunteer, expert, thistle):
    other = person("volunteer", 2)
    reports = [submit(observer, thistle) for observer in (volunteer, volunteer, volunteer, other)]
    seen = [Seen(report.pk, 1) for report in reports]
    with pytest.raises(ReviewConflictError):
        stale = [*seen[:3], Seen(reports[3].pk, 7)]
        observations_review(seen=stale, reviewer=expert, decision="verified")
    assert not Review.objects.exists()
    observations_review(seen=seen, reviewer=expert, decision="verified")
    assert notices(volunteer) == ["3 of your reports were verified."]
    assert notices(other) == ["Your report of Onopordum acanthium was verified."]
    reviews_undo(reviewer=expert)
    assert review_queue(expert).count() == 4


def test_a_site_can_require_two_experts_to_agree(volunteer, expert, thistle):
    ReviewPolicy.objects.create(two_must_agree=True)
    report, second = submit(volunteer, thistle), person("expert", 2)
    for reviewer, decision in [(expert, "verified"), (expert, "verified"), (second, "rejected")]:
        act(reviewer, report, decision)
        assert now(report).status == "unverified"
    assert (list(review_queue(expert)), notices(volunteer)) == ([], [])
    assert list(review_queue(expert, on_hold=True)) == [report]
    act(person("expert", 3), report, "verified")
    assert now(report).status == "verified"


def test_a_question_holds_a_report_until_its_observer_replies(client, volunteer, expert, thistle):
    report = submit(volunteer, thistle)
    act(expert, report, "asked", comment="Was it by the <b>mill</b>?")
    assert not review_queue(expert).exists()
    assert "mill" not in notices(volunteer)[0]
    client.force_login(person("volunteer", 2))
    assert "mill" not in client.get(report.get_absolute_url()).text
    assert client.get("/api/reviews/").json()["results"] == []
    assert client.post("/api/comments/", {"report": report.pk, "text": "No"}).status_code == 403

    client.force_login(volunteer)
    assert "&lt;b&gt;mill" in client.get(report.get_absolute_url()).text
    client.post(f"/reports/{report.pk}/comments/", {"text": "Yes"})
    assert list(review_queue(expert)) == [report]
    assert notices(expert) == [f"Report {report.pk} has a new comment."]
