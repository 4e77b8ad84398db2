import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from occurrences.taxa import taxon_named
from occurrences.taxa.editing import taxon_save
from tests.routes.taxa import picture
from tests.support.site import run_jobs


@pytest.fixture(autouse=True)
def signed_in(client, manager):
    client.force_login(manager)


def test_a_manager_settles_a_near_miss_in_the_browser(client, import_names):
    import_names("Aus albis")
    client.post("/manage/taxa/checklist/", {"file": SimpleUploadedFile("l.txt", b"Aus albus")})
    assert "Aus albis: did you mean Aus albus?" in run_jobs().lines
    url = f"/manage/taxa/{taxon_named('Aus albis').pk}/merge/"
    assert f"{url}?into=Aus%20albus" in client.get("/manage/taxa/?show=provisional").text
    assert "cannot be undone" in client.get(url, {"into": "Aus albus"}).text
    assert taxon_named("Aus albis").provisional
    client.post(url, {"into": "Aus albus"})
    assert taxon_named("Aus albis").name == "Aus albus"
    reply = client.post("/manage/taxa/group/", {"name": "Aus spp."}, follow=True)
    assert "Its map covers: <i>Aus albus" in reply.text
    for page in ("new", "group", "checklist", "sensitive"):
        assert client.get(f"/manage/taxa/{page}/").status_code == 200


def test_editing_adds_photos_and_a_stale_page_does_not_unmark(client):
    url = client.post("/manage/taxa/new/", {"name": "aus albus L.", "synonyms": "Bus albus"}).url
    taxon_save(taxon_named("Bus albus"), sensitive=True)
    client.post(url, {"name": "Aus albus", "invasive": "on", "initial-sensitive": "False"})
    taxon = taxon_named("Aus albus")
    assert taxon.sensitive and taxon.invasive
    assert "already" in client.post("/manage/taxa/new/", {"name": "Aus albus"}).text

    assert (
        "Kew"
        in client.post(f"{url}photos/", {"file": picture(), "credit": "Kew"}, follow=True).text
    )
    client.logout()
    assert client.get(taxon.photos.get().thumbnail_url)["Content-Type"] == "image/jpeg"


def test_the_api_does_the_same_for_managers_alone(client, thistle):
    json = "application/json"
    added = client.post("/api/taxa/", {"name": "Aus albus", "synonyms": ["Bus albus"]}, json).json()
    url = f"/api/taxa/{added['id']}/"
    assert client.patch(url, {"invasive": True}, json).json()["synonyms"] == ["Bus albus"]
    photo = client.post(f"{url}photos/", {"file": picture()}).json()
    assert client.delete(f"{url}photos/{photo['id']}/").status_code == 204
    group = client.post("/api/taxa/groups/", {"name": "Weeds", "members": ["Bus albus"]}, json)
    assert group.json()["members"] == ["Aus albus"]
    client.post(
        "/api/taxa/lists/", {"kind": "sensitive", "file": SimpleUploadedFile("l.txt", b"Bus albus")}
    )
    run_jobs()
    merged = client.post(f"{url}merge/", {"into": thistle.name}, json).json()
    assert merged["sensitive"] and merged["invasive"]

    client.logout()
    assert client.post("/api/taxa/", {"name": "Cus ater"}, json).status_code in (401, 403)
    assert client.patch(f"/api/taxa/{thistle.pk}/", {}, json).status_code in (401, 403)
