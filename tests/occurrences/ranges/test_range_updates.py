from contextlib import closing

import pytest
from django.contrib.gis.geos import Point
from django.db import connections

from fieldfare.cleaning.flagging import flag_records, kept
from occurrences.imports.undo import import_undo
from occurrences.models import DueRange, ImportRun, Observation, Taxon, TaxonRange
from occurrences.ranges import updating
from occurrences.ranges.exclusions import report_leave_out
from occurrences.ranges.records import counted_records
from occurrences.ranges.signals import RangeChange
from occurrences.signals import observations_changed
from occurrences.tasks import update_ranges
from occurrences.taxa import taxa_ensure
from occurrences.taxa.grouping import group_dissolve, taxa_group
from occurrences.taxa.merging import taxa_merge
from tests.support.site import command, decide, submit


def named(name):
    return taxa_ensure([(name, "", "")])[name]


def records():
    return dict(TaxonRange.objects.values_list("taxon__name", "records"))


def change(report, **columns):
    changed = Observation.objects.filter(pk=report.pk)
    changed.update(**columns)
    observations_changed.send(Observation, observations=changed)


def imported(folder, rows):
    path = folder / "records.csv"
    path.write_text("\n".join(["species,longitude,latitude", *rows]))
    command("import_records", path, "--verified")
    return ImportRun.objects.latest("pk")


def test_a_verified_report_changes_the_range_and_managers_learn_which(
    find, thistle, expert, manager, heard
):
    first = find(thistle, (10, 45))
    assert not manager.notices.exists()
    second = find(thistle, (11, 45))
    assert heard == [
        RangeChange(thistle.pk, None, "CR", first.pk),
        RangeChange(thistle.pk, "CR", "EN", second.pk),
    ]
    notice = manager.notices.get()
    assert f"from CR to EN because of report {second.pk}" in notice.text
    assert notice.url == TaxonRange.objects.get().get_absolute_url()
    decide(expert, second, "rejected")
    decide(expert, first, "rejected")
    assert heard[-1] == RangeChange(thistle.pk, "CR", None, first.pk)
    assert not TaxonRange.with_public.exists()


def test_an_invasive_taxon_sends_no_notice(find, thistle, manager):
    Taxon.objects.update(invasive=True)
    find(thistle, (10, 45)), find(thistle, (11, 45))
    assert not manager.notices.exists()


def test_only_verified_wild_finds_count(find, volunteer, thistle, heard):
    submit(volunteer, thistle, (10, 45))
    find(thistle, (11, 45), wild=False)
    find(thistle, (12, 45), finding="not_found")
    find(thistle, (13, 45), finding="eradicated")
    assert (records(), heard) == ({}, [])
    find(thistle, (14, 45), finding="treated")
    assert records() == {thistle.name: 1}


def test_points_that_a_source_scattered_count_as_one_place(find, thistle):
    for place in [(10.01, 45.01), (10.19, 45.02), (10.1, 45.19)]:
        change(find(thistle, place), obscured=True, accuracy_m=28_000)
    stored = TaxonRange.objects.get()
    assert (stored.records, stored.aoo_km2, stored.category) == (3, 4, "CR")


def test_a_report_that_is_renamed_leaves_its_old_range(square, thistle):
    change(square[0], taxon=named("Cirsium vulgare"))
    assert records() == {thistle.name: 4, "Cirsium vulgare": 1}


def test_a_merge_joins_two_ranges(square, find, thistle):
    find(other := named("Cirsium vulgare"), (12, 45))
    taxa_merge(sources=[other], into=thistle.name)
    assert records() == {thistle.name: 6}


def test_a_subspecies_counts_for_its_species_and_a_group_has_no_range(find, thistle, heard):
    below = named("Onopordum acanthium subsp. gautieri")
    find(thistle, (10, 45))
    report = find(below, (11, 45))
    find(named("Onopordum"), (12, 45))
    assert RangeChange(thistle.pk, "CR", "EN", report.pk) in heard
    group = taxa_group(name="Onopordum")
    assert records() == {thistle.name: 2, below.name: 1}
    rows = counted_records()
    assert rows["taxon"].tolist() == [thistle.pk, thistle.pk, below.pk]
    assert kept(flag_records(rows), "3B").all()
    assert counted_records([]).empty
    group_dissolve(group)
    assert records()["Onopordum"] == 1


def test_an_import_sends_one_notice_and_its_undoing_restores_the_ranges(manager, tmp_path):
    names = [f"Carex {epithet}" for epithet in ("alba", "nigra", "flava", "rufa", "atra")]
    imported(tmp_path, [f"{name},10,45" for name in names])
    run = imported(tmp_path, [f"{name},{x},46" for name in names for x in (11, 12)])
    assert manager.notices.get().text.endswith("Other taxa that changed: 2.")
    import_undo(run_id=run.pk)
    assert records() == dict.fromkeys(names, 1)


def test_large_work_is_left_to_the_worker(square, find, thistle, heard, monkeypatch, client):
    monkeypatch.setattr(updating, "REPORTS_WHILE_WAITING", 5)
    find(named("Cirsium vulgare"), (12, 45))
    report = find(thistle, (12, 45))
    assert records() == {thistle.name: 5, "Cirsium vulgare": 1}
    assert DueRange.objects.exists()
    assert "being worked out" in client.get(f"/explore/ranges/{thistle.pk}/").text
    update_ranges()
    assert heard[-1] == RangeChange(thistle.pk, "EN", "VU", report.pk)
    assert not DueRange.objects.exists()


def test_a_review_does_not_wait_for_another_update(find, thistle):
    with closing(connections.create_connection("default")) as other:
        other.cursor().execute("SELECT pg_advisory_lock(hashtext('fieldfare.ranges'))")
        find(thistle, (10, 45))
        assert records() == {}
    update_ranges()
    assert records() == {thistle.name: 1}


def test_a_range_that_waits_for_the_worker_does_not_keep_an_undone_taxon(db, tmp_path, monkeypatch):
    run = imported(tmp_path, ["Carex alba,10,45"])
    monkeypatch.setattr(updating, "TAXA_WHILE_WAITING", 0)
    import_undo(run_id=run.pk)
    update_ranges()
    assert not Taxon.objects.exists()
    assert not TaxonRange.with_public.exists()


def test_a_corrected_report_counts_again(square, thistle, expert):
    report_leave_out(taxon=thistle, report_id=square[0].pk, expert=expert, reason="In a lake")
    assert records() == {thistle.name: 4}
    change(square[0], point=Point(10.1, 45.1), revision=2)
    assert records() == {thistle.name: 5}


def test_the_site_and_the_file_command_agree(db, real_data):
    path = real_data / "conr/dataset_ex.csv"
    command("import_records", path, "--verified")
    from_file = command("ranges", path)["taxa"]
    assert len(from_file) == TaxonRange.objects.count() == 6
    for row in from_file:
        stored = TaxonRange.objects.get(taxon__name=row.pop("taxon"))
        assert {key: getattr(stored, key) for key in row} == pytest.approx(row)
