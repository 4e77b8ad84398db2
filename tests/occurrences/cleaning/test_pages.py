import json

import pytest
import shapely
from django.core.files.uploadedfile import SimpleUploadedFile

from fieldfare.errors import InputError
from occurrences.cleaning import results
from occurrences.models import Observation
from tests.support.site import command, run_jobs, submit

GARDENS = b"name,longitude,latitude\nRed Butte Garden,-111.8238,40.7661\n"


def test_the_command_loads_the_files_and_changes_no_report(volunteer, thistle, tmp_path):
    submit(volunteer, thistle, (-111.8238, 40.7661))
    before = list(Observation.objects.values())
    assert len(command("clean_records")["not_run"]) == 2
    (gardens := tmp_path / "gardens.csv").write_bytes(GARDENS)
    europe = shapely.geometry.mapping(shapely.box(-10, 35, 60, 60))
    feature = {"type": "Feature", "geometry": europe, "properties": {"species": thistle.name}}
    (ranges := tmp_path / "ranges.geojson").write_text(json.dumps(feature))
    tally = command("clean_records", "--institutions", gardens, "--native-ranges", ranges)
    assert tally["not_run"] == []
    assert tally["taxa"][0]["flags"] == {"unvouchered": 1, "institution": 1, "outside_range": 1}
    assert (tally["left_out"]["1B"], tally["left_out"]["1C"]) == (0, 1)
    with pytest.raises(InputError, match=r"gardens\.csv cannot be read"):
        command("clean_records", "--native-ranges", gardens)
    assert command("clean_records") == tally
    assert list(Observation.objects.values()) == before


def test_a_manager_checks_and_lists_the_reports(client, manager, volunteer, thistle, monkeypatch):
    at_sea = submit(volunteer, thistle, (-30, 45))
    client.force_login(manager)
    assert "In the sea" in client.get("/manage/cleaning/").text

    monkeypatch.setattr(results, "REPORTS_WHILE_WAITING", 0)
    in_garden = submit(volunteer, thistle, (-111.8238, 40.7661))
    page = client.get("/manage/cleaning/").text
    assert "2 reports are not counted" in page and "In the sea" not in page
    client.post("/manage/cleaning/", {"institutions": SimpleUploadedFile("gardens.csv", GARDENS)})
    assert run_jobs().lines[0] == "Reports checked: 2."
    page = client.get("/manage/cleaning/flagged/", {"flag": "institution"}).text
    assert in_garden.get_absolute_url() in page and at_sea.get_absolute_url() not in page
    listed = client.get("/api/cleaning/flagged/", {"flag": "sea"}).json()["results"]
    assert listed == [{"report": at_sea.pk, "taxon": thistle.pk, "flags": ["unvouchered", "sea"]}]
    assert client.get("/api/cleaning/flagged/", {"flag": "odd"}).status_code == 400
    assert client.post("/api/cleaning/").status_code == 202
