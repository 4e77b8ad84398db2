from datetime import date

import pytest

from fieldfare.errors import CancelledError, InputError
from occurrences.imports.services import records_import
from occurrences.models import ImportRun, Observation, Taxon
from tests.occurrences.imports.files import stored
from tests.support.site import command, decide

pytestmark = pytest.mark.django_db

PLAIN = """taxon,longitude,latitude,date,notes
Aus bus,-111.5,40.5,2018-05-26,"a ""quoted"", two-line
note \\N"
AUS BUS,-111.6,40.6,2018,
Cus dus,-111.7,95,2018-05-28,
Cus dus,-111.8,40.8,,
"""
EDDMAPS = """objectid,SciName,ComName,ObsDate,Latitude,Longitude,Status,Verified,IDCred
1,Aus bus,Common aus,26 May 2018,40.5,-111.5,{status},Verified,
2,Aus bus,Common aus,27 May 2018,{latitude},-111.6,Positive,Verified,Possible
"""


def test_every_row_is_accounted_for(write):
    tally = command("import_records", write(PLAIN))
    assert (tally["read"], tally["created"], sum(tally["skipped"].values())) == (4, 3, 1)
    first, year_only, undated = Observation.objects.order_by("pk")
    assert (first.point.coords, first.first_day) == ((-111.5, 40.5), date(2018, 5, 26))
    assert first.notes == 'a "quoted", two-line\nnote \\N'
    assert (year_only.taxon, year_only.last_day) == (first.taxon, date(2018, 12, 31))
    assert undated.first_day is None
    assert "95" in ImportRun.objects.get().summary()[-1]


def test_a_second_import_changes_nothing(write):
    command("import_records", write(PLAIN), "--verified")
    before = stored()
    tally = command("import_records", write(PLAIN, "again.csv.gz"))
    assert (tally["created"], tally["updated"], tally["unchanged"]) == (0, 0, 3)
    assert stored() == before


def test_verified_vouches_only_for_rows_with_no_status(write):
    command("import_records", write(PLAIN))
    assert {row["status"] for row in stored()} == {"unverified"}
    assert command("import_records", write(PLAIN), "--verified")["updated"] == 3
    command("import_records", write(EDDMAPS.format(status="", latitude=40)), "--verified")
    assert [row["status"] for row in stored()] == ["verified"] * 4 + ["unverified"]


def test_a_changed_row_is_updated_and_a_moved_one_gets_a_new_revision(write):
    command("import_records", write(EDDMAPS.format(status="Positive", latitude=40.6)))
    tally = command("import_records", write(EDDMAPS.format(status="Treated", latitude=40.7)))
    assert (tally["created"], tally["updated"]) == (0, 2)
    assert [(row["finding"], row["revision"], row["point"].y) for row in stored()] == [
        ("treated", 1, 40.5),
        ("found", 2, 40.7),
    ]
    assert Taxon.objects.get().common_name == "Common aus"


def test_an_import_never_overrides_a_review_made_here(write, expert):
    command("import_records", write(EDDMAPS.format(status="Positive", latitude=40.6)))
    report = Observation.objects.get(source_id="2")
    decide(expert, report, "rejected")
    changed = EDDMAPS.format(status="Positive", latitude=40.7).replace("Possible", "Credible")
    command("import_records", write(changed))
    report.refresh_from_db()
    assert (report.status, report.point.y) == ("rejected", 40.6)


def test_an_import_that_stops_late_leaves_nothing(write):
    def cancel_at_the_end(share, step):
        if share == 1:
            raise CancelledError

    with pytest.raises(CancelledError):
        records_import(path=write(PLAIN), progress=cancel_at_the_end)
    assert (stored(), Taxon.objects.count(), ImportRun.objects.count()) == ([], 0, 0)


def test_ambiguous_dates_refuse_the_file_until_their_order_is_given(write):
    file = write("taxon,longitude,latitude,date\nAus bus,-111.5,40.5,03/04/2020\n")
    with pytest.raises(InputError, match=r"records\.csv.*date-order"):
        command("import_records", file)
    command("import_records", file, "--date-order", "dmy")
    assert stored()[0]["first_day"] == date(2020, 4, 3)


def test_a_file_whose_rows_are_all_skipped_is_accounted_for(write):
    tally = command("import_records", write("taxon,longitude,latitude,date\nAus bus,,,2020\n"))
    assert (tally["read"], tally["created"], sum(tally["skipped"].values())) == (1, 0, 1)


def test_an_endless_name_is_skipped_and_a_missing_date_column_is_remarked_on(load):
    tally = load(f"taxon,lon,lat,when\nAus bus,8.5,46.5,2020\nAus {'b' * 300},8.5,46.5,2020\n")
    assert (tally["created"], tally["skipped"]) == (1, {"no_taxon": 1})
    assert "No column was read as the date" in " ".join(ImportRun.objects.get().remarks())
