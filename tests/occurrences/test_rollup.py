from concurrent.futures import ThreadPoolExecutor
from datetime import date

from django.db import connection, transaction

from occurrences.models import Observation, Taxon
from occurrences.models.rollup import monthly_finds
from tests.support.site import decide, submit


def months(taxon):
    return {month: n for month, n in enumerate(monthly_finds([taxon.pk])[taxon.pk]) if n}


def test_the_counts_follow_every_kind_of_change(volunteer, expert, thistle):
    other = Taxon.objects.create(name="Cirsium vulgare", key="cirsium vulgare")
    may, june, _ = (submit(volunteer, thistle, day=date(2024, month, 1)) for month in (5, 6, 6))
    reports = Observation.objects
    assert months(thistle) == {}

    decide(expert, may)
    assert months(thistle) == {5: 1}
    reports.update(vouched=True)
    assert months(thistle) == {5: 1, 6: 2}
    reports.filter(pk=may.pk).update(last_day=date(2025, 5, 1))
    assert months(thistle) == {0: 1, 6: 2}
    reports.filter(pk=may.pk).update(finding="not_found")
    reports.update(taxon=other)
    assert (months(thistle), months(other)) == ({}, {6: 2})
    june.delete()
    assert months(other) == {6: 1}


def test_a_report_does_not_wait_for_a_long_transaction(transactional_db, volunteer, thistle):
    first, slow, quick = (submit(volunteer, thistle).pk for _ in range(3))

    def vouch(pk):
        Observation.objects.filter(pk=pk).update(vouched=True)

    def meanwhile():
        with connection.cursor() as cursor:
            cursor.execute("SET lock_timeout = '2s'")
        try:
            vouch(quick)
        finally:
            connection.close()

    vouch(first)
    with transaction.atomic(), ThreadPoolExecutor() as pool:
        vouch(slow)
        pool.submit(meanwhile).result()
    assert months(thistle) == {6: 3}
