import json
from io import BytesIO
from zipfile import ZipFile

from allauth.account.models import EmailAddress
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.forms import model_to_dict

from accounts.models import User
from accounts.services import user_add, user_delete
from occurrences.reviewing import observation_review, review_queue
from occurrences.reviewing.thread import comment_add
from tests.support.site import PASSWORD, decide, submit


def test_the_download_holds_ones_own_reports_and_photos(client, volunteer, expert, thistle):
    report = submit(volunteer, None, place=(-111.9123, 40.7456), notes="By the gate, façade side")
    submit(expert, thistle)
    photo = report.photos.create(folder="photos/download", digest="0", width=1, height=1)
    default_storage.save(photo.image_name, ContentFile(b"pixels"))
    client.force_login(volunteer)
    zipped = ZipFile(BytesIO(client.get("/api/account/download/").getvalue()))
    [feature] = json.loads(zipped.read("reports.geojson"))["features"]
    assert feature["geometry"]["coordinates"] == [-111.9123, 40.7456]
    assert feature["properties"]["notes"] == "By the gate, façade side"
    assert [zipped.read(name) for name in feature["properties"]["photos"]] == [b"pixels"]
    assert json.loads(zipped.read("account.json"))["email"] == volunteer.email


def test_deletion_keeps_the_reports_without_the_name(client, volunteer, expert, thistle):
    report = submit(volunteer, thistle)
    decide(expert, report)
    EmailAddress.objects.create(user=volunteer, email=volunteer.email)
    client.force_login(volunteer)
    assert "password is wrong" in client.post("/my/account/delete/", {"password": "guess"}).text
    client.post("/my/account/delete/", {"password": PASSWORD})
    left = str(model_to_dict(User.objects.get(pk=volunteer.pk)))
    for text in (
        left,
        client.get(report.get_absolute_url()).text,
        client.get("/api/reports/").text,
    ):
        assert volunteer.name not in text
        assert volunteer.email not in text
    report.refresh_from_db()
    assert (report.status, report.credit) == ("verified", "A former member")
    assert user_add(email=volunteer.email, role="volunteer") != volunteer


def test_an_expert_who_has_reviewed_can_leave(client, volunteer, expert, thistle):
    review = decide(expert, submit(volunteer, thistle))
    client.force_login(expert)
    assert client.post("/api/account/delete/", {"password": PASSWORD}).status_code == 204
    assert str(User.objects.get(pk=review.reviewer_id)) == "A former member"
    assert client.get("/api/account/").status_code == 403


def test_nobody_raises_their_own_role(client, volunteer):
    client.force_login(volunteer)
    reply = client.patch(
        "/api/account/", {"role": "manager", "name": "Renamed"}, "application/json"
    )
    assert (reply.json()["role"], reply.json()["name"]) == ("volunteer", "Renamed")


def test_deletion_erases_comments_and_leaves_no_report_on_hold(volunteer, expert, thistle):
    report, name = submit(volunteer, thistle), volunteer.name
    observation_review(observation_id=report.pk, reviewer=expert, decision="asked", comment="Tall?")
    comment_add(observation_id=report.pk, author=volunteer, text="Ring me at home")
    user_delete(volunteer)
    assert not report.comments.exists()
    assert name not in expert.notices.get().text
    assert list(review_queue(expert)) == [report]
