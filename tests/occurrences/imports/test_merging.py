from itertools import permutations

import pytest

from fieldfare.errors import InputError
from occurrences.models import Observation
from tests.occurrences.imports.files import (
    FALSE_POINT,
    TRUE_POINT,
    as_table,
    full,
    slim,
    stored,
    through_gbif,
    with_access,
)
from tests.support.site import decide, submit

OPEN = {"full": full(), "slim": slim(), "gbif": through_gbif()}
HIDDEN = {
    "access": with_access(),
    "full": full(FALSE_POINT),
    "slim": slim(FALSE_POINT),
    "gbif": through_gbif(FALSE_POINT),
}


def settle(load, texts):
    """Import each file, then each again, which must change nothing."""
    for text in texts:
        load(text)
    before = stored()
    assert [load(text)["unchanged"] for text in texts] == [1] * len(texts)
    assert stored() == before
    return Observation.objects.get()


@pytest.mark.parametrize("order", list(permutations(OPEN)), ids="-".join)
def test_copies_of_one_observation_make_one_report_in_any_order(load, order):
    report = settle(load, [OPEN[name] for name in order])
    assert (report.source, report.source_id, report.status) == ("inaturalist", "7", "verified")
    assert (report.point.coords, report.accuracy_m, report.hidden) == (TRUE_POINT, 5, False)
    assert (report.notes, report.locality) == ("By the gate", "Mill Lane")
    assert (report.observer_name, report.licence) == ("walker", "CC-BY")


@pytest.mark.parametrize("other", ["full", "slim", "gbif"])
@pytest.mark.parametrize("step", [1, -1])
def test_a_true_point_is_never_traded_for_a_false_one(load, other, step):
    report = settle(load, [HIDDEN["access"], HIDDEN[other]][::step])
    assert (report.point.coords, report.accuracy_m) == (TRUE_POINT, 5)
    assert (report.obscured, report.hidden) == (False, True)


@pytest.mark.parametrize("other", ["full", "gbif"])
@pytest.mark.parametrize("step", [1, -1])
def test_a_false_point_is_known_as_one_if_any_copy_says_so(load, other, step):
    report = settle(load, [HIDDEN["slim"], HIDDEN[other]][::step])
    assert (report.obscured, report.accuracy_m) == (True, 27_900)


@pytest.mark.parametrize(
    "later",
    [HIDDEN["full"], HIDDEN["gbif"], full(("", ""), geoprivacy="private")],
    ids=["obscured", "obscured in GBIF", "private"],
)
@pytest.mark.parametrize("is_reviewed", [False, True])
def test_a_record_that_its_source_hides_later_is_hidden_here(load, expert, later, is_reviewed):
    load(full())
    if is_reviewed:
        decide(expert, Observation.objects.get())
    load(later)
    load(full())
    report = Observation.objects.get()
    assert (report.point.coords, report.hidden, report.revision) == (TRUE_POINT, True, 1)
    assert report.public_point.coords == (-111.5, 40.5)


def test_what_the_source_withdraws_is_not_brought_back_by_a_stale_relay(load):
    load(through_gbif(), "--verified")
    report = settle(load, [full(quality_grade="needs_id", license=""), through_gbif()])
    assert (report.status, report.source_status, report.licence) == ("unverified", "needs_id", "")


def test_a_relay_fills_gaps_and_is_followed_while_it_is_the_only_copy(load):
    load(through_gbif())
    assert load(through_gbif(scientificName="Aus cus"))["updated"] == 1
    assert Observation.objects.get().taxon.name == "Aus cus"
    report = settle(load, [slim(), through_gbif(scientificName="Aus cus")])
    assert (report.taxon.name, report.licence) == ("Aus bus", "CC-BY")


@pytest.mark.parametrize("publisher", [{}, {"gbifID": 900}])
def test_a_report_made_here_comes_back_unchanged(load, volunteer, thistle, publisher):
    report = submit(volunteer, thistle)
    before = stored()
    row = {"occurrenceID": f"urn:uuid:{report.source_id}", "scientificName": "Aus bus"}
    row |= {"decimalLongitude": -111.9, "decimalLatitude": 40.9, **publisher}
    tally = load(as_table(row), "--verified")
    assert (tally["read"], tally["unchanged"], stored()) == (1, 1, before)


SURVEY = "id,taxon,lon,lat,date\n1,Aus bus,8.5,46.5,2020\n{},Aus bus,8.6,{},2020\n"


def test_a_named_dataset_follows_its_rows_through_corrections(load):
    load(SURVEY.format(2, 46.6))
    assert load(SURVEY.format(2, 46.6), "--dataset", "Meadows")["created"] == 0
    tally = load(SURVEY.format(2, 46.7), "--dataset", "meadows")
    assert (tally["created"], tally["updated"], tally["unchanged"]) == (0, 1, 1)
    assert [(row["point"].y, row["revision"]) for row in stored()] == [(46.5, 1), (46.7, 2)]
    assert load(SURVEY.format(2, 46.8), "--dataset", "Woods")["created"] == 2


@pytest.mark.parametrize(("number", "fault"), [(1, "repeats the value in row 2"), ("", "row 3")])
def test_a_dataset_needs_a_different_number_in_each_row(load, number, fault):
    with pytest.raises(InputError, match=f"column 'id' .*{fault}"):
        load(SURVEY.format(number, 46.6), "--dataset", "Meadows")
