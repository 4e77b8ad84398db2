import io

import pytest
from django.core.files.storage import default_storage

from fieldfare.errors import InputError
from occurrences.models import Observation
from occurrences.photos import MOST_PHOTOS, photos_add
from tests.support.photos import photo_file
from tests.support.site import person, submit


@pytest.fixture
def photo(volunteer, thistle):
    return photos_add(submit(volunteer, thistle), [photo_file()])[0]


def who_sees(client, photo, people):
    """Return the roles that get the photo's files, having checked that the API agrees."""
    roles = []
    for viewer in (None, *people):
        client.force_login(viewer) if viewer else client.logout()
        listed = client.get(f"/api/reports/{photo.observation_id}/").json().get("photos")
        for url in (photo.url, photo.thumbnail_url):
            assert client.get(url).status_code == (200 if listed else 404)
        if listed:
            roles.append(viewer.name if viewer else "Visitor")
    return roles


@pytest.mark.parametrize("change", [{"private": True}, {"sensitive": True}, {"withdrawn": True}])
def test_the_photo_of_a_hidden_place_is_not_public(client, photo, volunteer, manager, change):
    people = [volunteer, person("volunteer", 2), manager]
    assert len(who_sees(client, photo, people)) == 4
    Observation.objects.update(**change)
    assert who_sees(client, photo, people) == ["Volunteer 1", "Manager 1"]


def test_a_manager_hides_a_photo_and_shows_it_again(client, photo, volunteer, expert, manager):
    client.force_login(manager)
    client.post(f"/photos/{photo.pk}/visibility/", {"hide": ""})
    assert who_sees(client, photo, [volunteer, expert, manager]) == ["Volunteer 1", "Manager 1"]
    client.patch(f"/api/photos/{photo.pk}/", {"hidden": False}, "application/json")
    assert who_sees(client, photo, []) == ["Visitor"]


def test_one_bad_photo_refuses_the_report_and_leaves_no_file(client, settings, tmp_path, volunteer):
    settings.MEDIA_ROOT = tmp_path
    bad = io.BytesIO(b"words")
    bad.name = "leaf.jpg"
    client.force_login(volunteer)
    fields = {"taxon": "", "day": "2026-06-01", "latitude": 1, "longitude": 2}
    reply = client.post("/api/reports/", fields | {"photos": [photo_file(), bad]})
    assert reply.status_code == 400
    assert "leaf.jpg is not a readable" in reply.text
    assert not Observation.objects.exists()
    assert not list(tmp_path.rglob("*.jpg"))


def test_a_report_holds_a_photo_once_and_only_so_many(photo):
    assert photos_add(photo.observation, [photo_file()]) == []
    with pytest.raises(InputError, match="up to 10 photos"):
        photos_add(photo.observation, [photo_file()] * MOST_PHOTOS)


def test_an_observer_removes_only_a_photo_of_that_report(
    client, django_capture_on_commit_callbacks, photo, volunteer, thistle
):
    [other] = photos_add(submit(person("volunteer", 2), thistle), [photo_file()])
    client.force_login(volunteer)
    with django_capture_on_commit_callbacks(execute=True):
        removal = {"remove_photos": [photo.pk, other.pk]}
        reply = client.patch(f"/api/reports/{photo.observation_id}/", removal, "application/json")
    assert reply.json()["photos"] == []
    assert [default_storage.exists(each.image_name) for each in (photo, other)] == [False, True]
