import pandas as pd
import pytest
from django.db import connection

from occurrences.exports.formats import FORMATS
from occurrences.models import Observation
from tests.support.site import command

KEPT = "accuracy_m first_day last_day finding wild harm status credit licence notes hidden"


def described():
    names = [*KEPT.split(), "locality", "abundance", "infested_area_m2", "voucher"]
    return [
        (report.taxon.name, report.point.coords, *(getattr(report, name) for name in names))
        for report in Observation.objects.order_by("pk")
    ]


def empty_the_site():
    with connection.cursor() as cursor:
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        cursor.execute("TRUNCATE occurrences_observation, occurrences_taxon CASCADE")


@pytest.mark.parametrize("ending", FORMATS)
def test_an_export_gives_a_new_site_the_same_reports(reports, tmp_path, ending):
    before = described()
    command("export_records", path := tmp_path / f"all.{ending}", "--exact")
    empty_the_site()
    assert command("import_records", path)["created"] == 7
    assert described() == before
    assert command("import_records", path)["unchanged"] == 7


@pytest.mark.parametrize("options", [[], ["--exact"]])
def test_an_export_changes_nothing_on_its_own_site(reports, tmp_path, options):
    before = list(Observation.objects.order_by("pk").values())
    command("export_records", path := tmp_path / "all.zip", *options)
    assert command("import_records", path)["unchanged"] == 7
    assert list(Observation.objects.order_by("pk").values()) == before


def test_reports_that_come_back_through_gbif_are_not_doubled(reports, tmp_path):
    command("export_records", path := tmp_path / "all.csv")
    published = pd.read_csv(path).drop(columns=["reportKey", "apostrophesAdded"])
    published.assign(gbifID=range(1, 8)).to_csv(path, index=False)
    tally = command("import_records", path)
    assert (tally["read"], tally["created"]) == (7, 0)
