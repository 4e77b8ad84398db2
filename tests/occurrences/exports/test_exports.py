import csv
import io
from dataclasses import replace

import openpyxl
import pyogrio
import pytest
from dwca.read import DwCAReader

from fieldfare.errors import InputError
from occurrences.exports import formats
from occurrences.models import Observation
from tests.support.site import command, decide, person, submit

DWC = "http://rs.tdwg.org/dwc/terms/"


def download(client, **query):
    reply = client.get("/api/export/reports.csv", query, headers={"Accept": "text/csv"})
    return list(csv.DictReader(io.StringIO(reply.getvalue().decode(), newline="")))


def test_the_archive_opens_in_python_dwca_reader(reports, tmp_path):
    assert command("export_records", tmp_path / "all.zip")["written"] == 7
    with DwCAReader(str(tmp_path / "all.zip")) as archive:
        rows = archive.rows
        assert len({row.id for row in rows}) == 7
        assert rows[3].data[f"{DWC}occurrenceRemarks"] == 'one, "two"\nthree'
        assert rows[4].id == "https://www.inaturalist.org/observations/88"
        assert rows[5].data[f"{DWC}eventDate"] == "2004-01-01/2004-12-31"
        assert rows[5].data[f"{DWC}occurrenceStatus"] == "absent"
        quantities = {
            (bool(row.data[f"{DWC}organismQuantity"]), row.data[f"{DWC}organismQuantityType"])
            for row in rows
        }
        assert quantities == {(True, "abundance as recorded"), (False, "")}
        assert archive.metadata.find("dataset/intellectualRights//ulink") is None
    result = command("export_records", tmp_path / "open.zip", "--open-only")
    assert (result["written"], result["left_out"]["no_open_licence"]) == (6, 1)
    with DwCAReader(str(tmp_path / "open.zip")) as archive:
        assert "by-nc/4.0" in archive.metadata.find("dataset/intellectualRights//ulink").get("url")


@pytest.mark.parametrize("ending", ["geojson", "gpkg", "csv", "xlsx"])
def test_gdal_reads_every_row_or_none(reports, tmp_path, ending):
    command("export_records", path := tmp_path / f"all.{ending}")
    assert len(pyogrio.read_arrow(path)[1]) == 7
    assert command("export_records", path, "--source", "nowhere")["written"] == 0
    assert len(pyogrio.read_arrow(path)[1]) <= (ending == "xlsx")  # its header may count as a row


def test_text_stays_text_in_a_spreadsheet(reports, client, tmp_path):
    first = download(client)[0]
    assert (first["occurrenceRemarks"], first["decimalLongitude"]) == ("'=1+1;'@x\n''-y", "-111.9")
    command("export_records", tmp_path / "all.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "all.xlsx").active
    cell = {header.value: cell for header, cell in zip(sheet[1], sheet[2], strict=True)}
    assert (cell["occurrenceRemarks"].value, cell["occurrenceRemarks"].data_type) == (
        "=1+1;@x\n'-y",
        "s",
    )
    assert cell["decimalLongitude"].value == -111.9


def test_a_hidden_place_needs_both_the_right_and_the_wish(reports, client, volunteer, manager):
    def places(viewer, **query):
        client.force_login(viewer) if viewer else client.logout()
        rows = download(client, **query)
        hidden = [row for row in rows if row["private"] == "true" or row["dataGeneralizations"]]
        for row in (row for row in hidden if row["private"] == "false"):
            assert (row["coordinateUncertaintyInMeters"], row["occurrenceRemarks"]) == ("16000", "")
            assert row["informationWithheld"]
        return [row["decimalLongitude"] for row in hidden]

    cells = ["-111.9", "-111.5"]
    for viewer in (None, person("volunteer", 2)):
        assert places(viewer, exact="true") == cells
    assert places(manager) == places(manager, exact="false") == cells
    assert places(volunteer, exact="true") == ["-111.8123", "-111.5"]
    assert places(manager, exact="true") == ["-111.8123", "-111.4321"]
    assert places(manager, bbox="-111.82,40.78,-111.81,40.79") == []


def test_no_identifier_leads_to_a_hidden_point(reports, client):
    Observation.objects.update(sensitive=True)
    told = str(download(client))
    assert "observations/88" not in told
    assert Observation.objects.get(finding="eradicated").source_id[:12] not in told


def test_the_public_gets_open_rows_and_is_told_of_the_rest(reports, client, volunteer, manager):
    decide(manager, submit(volunteer, Observation.objects.first().taxon), "rejected")
    submit(volunteer, None)
    rows = download(client)
    assert [row["recordedBy"] for row in rows[:4]] == ["Volunteer 1"] * 3 + ["walker"]
    assert len(rows) == 6 and all("creativecommons.org" in row["license"] for row in rows)
    assert client.get("/api/export/reports.zip")["X-Left-Out"] == "1"
    page = client.get("/export/").text
    assert "no open licence: 1." in page and "until they are identified: 1." in page
    assert download(client, status="rejected") == []
    client.force_login(manager)
    assert (len(download(client)), len(download(client, status="rejected"))) == (7, 1)


def test_filters_narrow_the_command(reports, tmp_path):
    filters = ("--taxon", "poa alpina", "--from", "2021-01-01")
    assert command("export_records", tmp_path / "a.csv", *filters)["written"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.pdf"], "names no format"),
        (["a.csv", "--bbox", "1,2"], "bbox: Give west"),
        (["a.csv", "--region", "Nowhere"], "0 regions are called"),
        (["a.xlsx"], "at most 6 reports, and 7 match"),
    ],
)
def test_a_refusal_writes_nothing(reports, tmp_path, monkeypatch, arguments, message):
    monkeypatch.setitem(formats.FORMATS, "xlsx", replace(formats.FORMATS["xlsx"], most_rows=6))
    with pytest.raises(InputError, match=message):
        command("export_records", tmp_path / "out" / arguments[0], *arguments[1:])
    assert not (tmp_path / "out").exists()


def test_only_managers_get_large_files_that_cannot_stream(reports, client, manager, monkeypatch):
    monkeypatch.setattr(formats, "UNSTREAMED_ROWS", 5)
    assert "at most 5 reports" in client.get("/api/export/reports.gpkg").json()["detail"]
    assert "reports.gpkg" not in client.get("/export/").text
    client.force_login(manager)
    assert client.get("/api/export/reports.gpkg").getvalue().startswith(b"SQLite")


def test_an_address_in_an_observers_name_stays_at_home(reports, client):
    Observation.objects.filter(observer=None).update(observer_name="walker walker@example.org")
    assert {row["recordedBy"] for row in download(client)} == {"Volunteer 1", "walker"}
