"""Real threads, each with its own connection, released at the same moment."""

from concurrent.futures import ThreadPoolExecutor
from copy import copy
from functools import partial
from threading import Barrier

from django.db import connection

from models_app.models import ModelVersion, Promotion
from models_app.versions import version_promote, version_publish
from occurrences.imports.services import records_import
from occurrences.models import Observation, Review, Taxon
from occurrences.reviewing import observation_review
from scripts.faults.checks import check_consistent
from tests.support.site import LATER, decide, person, places, submit


def together(*calls):
    """Return each call's exception, or None."""
    barrier = Barrier(len(calls))

    def run(call):
        try:
            connection.ensure_connection()
            barrier.wait(60)
            call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return [done.exception() for done in [pool.submit(run, call) for call in calls]]


def importing(path, taxon, numbered_places):
    rows = [f"id-{n},{taxon},{x},{y},{LATER}" for n, (x, y) in numbered_places]
    header = "occurrenceID,scientificName,decimalLongitude,decimalLatitude,eventDate"
    path.write_text("\n".join([header, *rows]))
    return partial(records_import, path=path, vouched=True)


def publish_again(version):
    twin = copy(version)
    twin.pk, twin._state.adding = None, True
    trained = list(version.training_reports.values_list("observation", flat=True))
    return version_publish(version=twin, layers=list(version.layers.all()), report_ids=trained)


def test_the_same_and_overlapping_files_store_each_report_once(transactional_db, tmp_path):
    rows = [(n, (8 + n / 1000, 46.5)) for n in range(300)]
    first = importing(tmp_path / "a.csv", "Aus bus", rows[:200])
    overlapping = importing(tmp_path / "b.csv", "Aus bus", rows[100:])
    assert together(first, first, overlapping) == [None] * 3
    assert (Observation.objects.count(), Taxon.objects.count()) == (300, 1)


def test_of_two_experts_who_decide_one_report_one_is_told(transactional_db, volunteer, thistle):
    report = submit(volunteer, thistle)
    decisions = [
        partial(
            observation_review,
            observation_id=report.pk,
            reviewer=person("manager", n),
            decision=decision,
            comment="Seen the photo.",
        )
        for n, decision in enumerate(["verified", "rejected"])
    ]
    assert together(*decisions).count(None) == 1
    assert Observation.objects.get().status == Review.objects.get().decision


def test_promotions_new_versions_reviews_and_an_import_agree(
    transactional_db, island, volunteer, expert, tmp_path
):
    good, spots = island.good, places(island.good, suitable=True)
    rivals = [publish_again(good) for _ in "23"]
    reports = [submit(volunteer, good.taxon, spot) for spot in spots[:2]]
    errors = together(
        *(partial(version_promote, version=version) for version in rivals),
        *[partial(publish_again, good)] * 2,
        *(partial(decide, expert, report) for report in reports),
        importing(tmp_path / "a.csv", good.taxon.name, enumerate(spots[:50])),
    )
    assert errors == [None] * 7
    check_consistent()
    first, second = Promotion.objects.order_by("pk")
    assert (first.replaced, second.replaced) == (good, first.version)
    numbers = ModelVersion.objects.filter(taxon=good.taxon).values_list("number", flat=True)
    assert sorted(numbers) == [1, 2, 3, 4, 5]
