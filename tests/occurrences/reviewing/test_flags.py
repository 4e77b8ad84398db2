from datetime import date

from django.db import connection
from django.test.utils import CaptureQueriesContext
from procrastinate.contrib.django.models import ProcrastinateJob

from occurrences.models import Observation
from occurrences.models.flag import Screening
from occurrences.reviewing import review_queue
from occurrences.reviewing.evidence import verified_nearby
from occurrences.reviewing.queue import Position, queue_page
from occurrences.reviewing.receivers import screen_due
from occurrences.scopes import scope_set
from tests.occurrences.test_scopes import EAST, WEST, add_region
from tests.support.site import decide, submit


def findings(report):
    return Screening.objects.get(pk=report.pk).findings


def imported(taxon, count, **fields):
    place = {"point": "POINT({} {})".format(*WEST), "source": "csv", "taxon": taxon}
    return Observation.objects.bulk_create(
        Observation(source_id=f"{fields} {n}", **place, **fields) for n in range(count)
    )


def test_each_flag_has_its_reason_and_orders_the_queue(volunteer, expert, thistle):
    add_region("West", -112, -111), add_region("East", -111, -110)
    imported(thistle, 40, vouched=True, first_day="2020-06-01", last_day="2020-06-01")
    (unchecked,) = imported(thistle, 1)
    plain = submit(volunteer, thistle, WEST)
    vague = submit(volunteer, thistle, WEST, date(2026, 6, 2), accuracy_m=2000)
    again = submit(volunteer, thistle, (WEST[0] + 0.0005, WEST[1]))
    winter = submit(volunteer, thistle, WEST, date(2026, 1, 5))
    far = submit(volunteer, thistle, EAST)

    assert findings(plain) == {}
    assert findings(vague) == {"poor_accuracy": {"metres": 2000}}
    assert findings(again) == {"duplicate": {"report": plain.pk}}
    assert findings(winter) == {"out_of_season": {"near": 0, "dated": 40}}
    assert [flag.reason for flag in Screening.objects.get(pk=far.pk).flags] == [
        "East has no verified report of this species.",
        "The nearest verified report is about 120 km away.",
    ]
    order = [far, winter, again, vague, plain, unchecked]
    queue = review_queue(expert)
    assert list(queue) == queue_page(queue, None, 9) == order
    for index, report in enumerate(queue):
        assert queue_page(queue, Position.of(report), 2) == order[index + 1 : index + 3]


def test_a_flag_clears_once_a_report_there_is_verified(volunteer, expert, thistle):
    add_region("West", -112, -111)
    first, second = (submit(volunteer, thistle, (x, 40.5)) for x in (-111.5, -111.6))
    assert "first_in_region" in findings(second)
    decide(expert, first)
    screen_due()
    assert findings(second) == {}


def test_evidence_does_not_depend_on_a_point_that_the_expert_may_not_see(
    volunteer, expert, manager, thistle
):
    scope_set(expert=expert, regions=[add_region("West", -112, -111.1)])
    secret = submit(volunteer, thistle, (-111.05, 40.7))
    decide(manager, secret)
    report = submit(volunteer, thistle, (-111.1001, 40.7))
    seen = []
    for point in ("POINT(-111.0999 40.7)", "POINT(-111.01 40.79)"):
        Observation.objects.filter(pk=secret.pk).update(point=point, private=True)
        Screening.objects.all().delete()
        screen_due()
        (near,) = verified_nearby(report, expert)
        seen.append((findings(report), near.shown_point.coords, near.distance))
    assert seen[0] == seen[1]


def test_a_report_of_a_common_taxon_is_checked_by_the_worker(volunteer, thistle, monkeypatch):
    monkeypatch.setattr("occurrences.reviewing.receivers.FEW_FINDS", 1)
    imported(thistle, 2, vouched=True)
    report = submit(volunteer, thistle, accuracy_m=2000)
    assert not Screening.objects.filter(observation=report).exists()
    assert ProcrastinateJob.objects.filter(task_name=screen_due.name).exists()
    screen_due()
    assert "poor_accuracy" in findings(report)


def test_the_queue_takes_no_more_queries_when_it_is_longer(client, expert, volunteer, thistle):
    client.force_login(expert)
    counts = []
    for count in (2, 40):
        imported(thistle, count, observer=volunteer, notes=str(count))
        with CaptureQueriesContext(connection) as queries:
            assert (
                client.get("/review/").status_code == client.get("/api/queue/").status_code == 200
            )
        counts.append(len(queries))
    assert counts[1] <= counts[0]
