from contextlib import ExitStack

from django.core.files.uploadedfile import SimpleUploadedFile

from occurrences.models import StudyArea
from tests.support.site import run_jobs


def test_from_an_empty_site_to_an_accuracy_report_without_a_command(client, manager, scenario):
    def send(url, **fields):
        assert client.post(url, fields).status_code == 302
        job = run_jobs()
        assert job.state == "done", job.lines
        return client.get(job.next_url).text

    client.force_login(manager)
    assert "Add a study area" in client.get("/manage/", follow=True).text
    with ExitStack() as files:
        boundary, records, *layers = (
            files.enter_context(path.open("rb"))
            for path in (scenario.boundary, scenario.records, *scenario.layers)
        )
        send("/manage/areas/new/", name="Isle", boundary=boundary, cell_size=1500)
        area = f"/manage/areas/{StudyArea.objects.get().pk}"
        assert "elevation" in send(f"{area}/layers/", rasters=layers, categorical="soil")
        assert "records.csv" in send("/manage/imports/", file=records)
    taxon = next(
        t for t in client.get("/api/taxa/").json()["results"] if t["name"] == scenario.good
    )
    page = send(f"{area}/train/", taxon=taxon["id"], until=scenario.cutoff, rule="votes:1")
    assert "later reports caught" in page


def test_an_upload_that_is_no_geotiff_is_refused(island, client, manager):
    client.force_login(manager)
    upload = SimpleUploadedFile("rain.tif", b"<VRTDataset/>")
    job_page = client.post(f"/manage/areas/{island.area.pk}/layers/", {"rasters": [upload]}).url
    run_jobs()
    assert "rain.tif is not a GeoTIFF" in client.get(job_page).text
