import csv
import io

import pytest
from django.db import IntegrityError
from django.test import Client
from python_calamine import CalamineWorkbook

from occurrences.models import StudyArea
from tests.support.site import command, decide, places, submit
from validation.models import FrozenReport


def test_reversing_a_review_leaves_a_frozen_report_alone(island, client, manager, volunteer):
    report = submit(volunteer, island.good.taxon, places(island.good, suitable=True)[0])
    decide(manager, report)
    client.force_login(manager)
    frozen = client.post("/api/frozen-reports/", {"area": island.area.pk}).json()
    url = f"/api/frozen-reports/{frozen['id']}/"
    table = client.get(f"{url}report.csv").getvalue()

    decide(manager, report, "rejected")
    today = command("validate", island.area)["taxa"]
    assert sum(t["hits"] for t in today) == sum(t["hits"] for t in frozen["taxa"]) - 1
    assert client.get(url).json() == frozen
    assert client.get(f"{url}report.csv").getvalue() == table
    with pytest.raises(IntegrityError):
        FrozenReport.objects.update(taxa=[])


def test_page_api_command_and_downloads_give_the_same_numbers(island, client, manager, tmp_path):
    StudyArea.objects.update(name="=1+1")
    client.force_login(manager)
    taxa = command("validate", "=1+1")["taxa"]
    assert client.get(f"/api/areas/{island.area.pk}/accuracy/").json()["taxa"] == taxa
    frozen = client.post(f"/manage/areas/{island.area.pk}/frozen/").url
    pages = client.get(frozen).text, client.get(f"/manage/areas/{island.area.pk}/").text
    text = client.get(f"{frozen}report.csv").getvalue().decode("utf-8-sig")
    command("accuracy_report", "=1+1", "--out", tmp_path / "a.xlsx")
    header, *cells = (
        CalamineWorkbook.from_path(tmp_path / "a.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    tables = (
        [dict(zip(header, row, strict=True)) for row in cells],
        [*csv.DictReader(io.StringIO(text))],
    )

    assert [table[0]["area"] for table in tables] == ["=1+1", "'=1+1"]
    for report in taxa:
        for page in pages:
            assert f"{report['hits']} of {report['reports']}" in page
            assert report["sentence"] in page
        for table in tables:
            (row,) = (row for row in table if row["taxon"] == report["taxon"])
            for name in ("hits", "reports", "rate", "holm_p_value", "site_rate", "suitable_share"):
                assert float(row[name]) == pytest.approx(report[name], rel=1e-12, abs=0)
            assert float(row["interval_low"]) == pytest.approx(report["interval"][0])
    assert client.get(f"{frozen}report.pdf").getvalue().startswith(b"%PDF")


def test_a_link_opens_one_report_until_it_is_revoked(island, client, manager):
    client.force_login(manager)
    number = command("accuracy_report", island.area, "--freeze")["frozen"]
    assert client.get(f"/api/frozen-reports/{number}/").json()["link"] is None
    link, visitor = client.post(f"/api/frozen-reports/{number}/link/").json()["link"], Client()
    shown = visitor.get(link).text + visitor.get(f"{link}report.csv").getvalue().decode()
    assert island.good.taxon.name in shown
    assert not any(region.name in shown for region in island.area.regions.all())
    assert "longitude" not in str(FrozenReport.objects.get().taxa)
    assert b"<svg" in visitor.get(f"{link}report.svg").content

    client.post(f"/manage/frozen/{number}/share/")
    client.post(f"/manage/frozen/{number}/share/", {"share": ""})
    assert FrozenReport.objects.get().token not in link
    assert {visitor.get(link + file).status_code for file in ("", "report.csv")} == {404}


def test_the_dashboard_reads_no_score(island, client, manager, django_assert_max_num_queries):
    client.force_login(manager)
    with django_assert_max_num_queries(15) as captured:
        client.get(f"/manage/areas/{island.area.pk}/")
    assert not any("validation_score" in query["sql"] for query in captured.captured_queries)
