import csv
import io
from datetime import date, timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from occurrences.imports.drafts import drafts_discard_old
from occurrences.models import Observation, Taxon
from occurrences.models.import_draft import ImportDraft
from tests.support.site import run_jobs

SURVEY = b"""Nr;Art;Ost;Nord;Wann
1;Aus bus;450000;4500000;03/04/2020
2;Aus bus;"x;=1+1";4500000;03/04/2020
3;Aus bus;450100;4500000;05/04/2020
"""
COLUMNS = {"taxon": "Art", "longitude": "Ost", "latitude": "Nord", "date": "Wann"}


@pytest.fixture
def client(client, manager):
    client.force_login(manager)
    return client


def upload():
    return SimpleUploadedFile("survey.csv", SURVEY)


def downloaded(reply):
    return list(csv.reader(io.StringIO(b"".join(reply.streaming_content).decode("utf-8-sig"))))


def test_a_manager_answers_each_question_without_uploading_again(client):
    url = client.post("/manage/imports/", {"file": upload(), "preview": ""}).url
    assert client.get(url, headers={"HX-Request": "true"}).status_code == 204
    run_jobs()
    assert "no column holds the longitude" in client.get(url).text

    answers = {}
    for answer, expected in [
        ({f"column_{field}": header for field, header in COLUMNS.items()}, "not in degrees"),
        ({"crs": "EPSG:26912"}, "ambiguous"),
        ({"date_order": "dmy", "import": ""}, "Import 2 rows"),
    ]:
        answers |= answer
        client.post(url, answers)
        run_jobs()
        assert expected in client.get(url).text
    assert (Observation.objects.count(), Taxon.objects.count()) == (0, 0)
    draft = ImportDraft.objects.get()
    assert draft.preview["points"][0] == pytest.approx([-111.591, 40.649], abs=1e-3)
    skipped = downloaded(client.get(f"{url}skipped.csv"))
    assert [row[:2] for row in skipped] == [["row", "reason"], ["3", "unreadable_coordinates"]]
    assert "x;'=1+1" in skipped[1][2]

    client.post(url, answers | {"vouched": "on"})
    page = run_jobs().next_url
    report = Observation.objects.earliest("pk")
    assert (report.first_day, report.status) == (date(2020, 4, 3), "verified")
    assert not ImportDraft.objects.exists() and not default_storage.exists(draft.file)
    assert downloaded(client.get(f"{page}skipped.csv")) == skipped
    client.post(f"{page}undo/")
    assert "2 removed" in client.get(run_jobs().next_url).text


def test_the_api_previews_imports_and_undoes(client):
    url = (
        f"/api/import-drafts/{client.post('/api/import-drafts/', {'file': upload()}).json()['id']}/"
    )
    run_jobs()
    assert client.get(url).json()["preview"]["headers"] == ["Nr", "Art", "Ost", "Nord", "Wann"]
    assert "longitude" in client.post(f"{url}import/").json()["detail"]
    options = {"columns": COLUMNS | {"own_id": "Nr"}, "crs": "EPSG:26912", "date_order": "mdy"}
    assert client.patch(url, {"columns": ["Art"]}, "application/json").status_code == 400
    assert client.patch(url, options, "application/json").status_code == 202
    run_jobs()
    assert client.get(url).json()["preview"]["own_id"] == "Nr"
    client.post(f"{url}import/")
    run_jobs()
    (run,) = client.get("/api/imports/").json()["results"]
    assert (run["created"], run["skipped"]) == (2, {"unreadable_coordinates": 1})
    assert len(downloaded(client.get(f"/api/imports/{run['id']}/skipped/"))) == 2
    client.post(f"/api/imports/{run['id']}/undo/")
    assert (run_jobs().state, Observation.objects.count()) == ("done", 0)


def test_the_api_imports_without_a_preview(client):
    file = SimpleUploadedFile("a.csv", b"Art,lon,lat\nAus bus,8.5,46.5\n")
    client.post("/api/imports/", {"file": file, "vouched": True, "columns": '{"taxon": "Art"}'})
    assert (run_jobs().state, Observation.objects.get().status) == ("done", "verified")


def test_a_forgotten_upload_is_deleted_after_a_week(client):
    client.post("/manage/imports/", {"file": upload(), "preview": ""})
    run_jobs()
    drafts_discard_old()
    draft = ImportDraft.objects.get()
    ImportDraft.objects.update(created_at=draft.created_at - timedelta(days=8))
    drafts_discard_old()
    assert not ImportDraft.objects.exists() and not default_storage.exists(draft.file)
