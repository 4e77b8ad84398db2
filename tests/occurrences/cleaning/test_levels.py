from datetime import date

import pytest
from django.contrib.gis.geos import Point
from shapely import box, to_geojson

from occurrences.cleaning import services
from occurrences.cleaning.services import flagged_ids, records_clean, steps_not_run
from occurrences.models import Observation
from tests.support.site import command, decide, submit


def flagged(level, *reports):
    chosen = Observation.objects.filter(pk__in=[report.pk for report in reports])
    return flagged_ids(chosen, level).tolist()


@pytest.mark.parametrize("few", [0, 100])
def test_a_level_looks_only_at_older_verified_reports(
    volunteer, manager, thistle, monkeypatch, few
):
    monkeypatch.setattr(services, "FEW_REPORTS", few)
    later, earlier = (submit(volunteer, thistle, day=date(year, 5, 1)) for year in (2021, 2020))
    at_sea, unnamed = submit(volunteer, thistle, (-30, 45)), submit(volunteer, None)
    decide(manager, later)
    assert flagged("3A", later, earlier, at_sea, unnamed) == []
    decide(manager, earlier)
    assert flagged("3A", later) == [later.pk]
    assert flagged("3C", earlier, at_sea, unnamed) == [at_sea.pk]
    assert flagged("4D", unnamed) == [unnamed.pk]
    assert flagged("4D") == []
    assert [len(steps_not_run(level)) for level in ("4B", "1C", "1D")] == [0, 1, 2]


def test_stored_flags_are_never_shown_after_their_reports_change(volunteer, thistle):
    report = submit(volunteer, thistle, (-30, 45))
    assert records_clean().tally["flags"]["sea"] == 1
    Observation.objects.filter(pk=report.pk).update(point=Point(-111.9, 40.7))
    stale = services.checks()
    assert (stale.waiting, stale.tally["flags"]["sea"]) == (1, 0)
    assert not stale.flagged(services.EVERY_FLAG)
    tally = records_clean().tally
    assert (tally["checked"], tally["waiting"], tally["flags"]["sea"]) == (1, 0, 0)


def test_a_study_area_is_land_however_small(volunteer, thistle, tmp_path):
    on_islet, offshore = (submit(volunteer, thistle, (x, 45)) for x in (-30, -31))
    assert records_clean().tally["flags"]["sea"] == 2
    (outline := tmp_path / "islet.geojson").write_text(
        to_geojson(box(-30.01, 44.99, -29.99, 45.01))
    )
    command("add_area", "islet", "--boundary", outline, "--cell-size", 100)
    assert flagged("1C", on_islet, offshore) == [offshore.pk]
    assert records_clean().tally["flags"]["sea"] == 1
