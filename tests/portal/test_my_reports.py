from django.db import connection
from django.test.utils import CaptureQueriesContext

from occurrences.photos import photos_add
from occurrences.reporting import observation_edit, observation_withdraw
from occurrences.reviewing import observation_review
from tests.support.photos import photo_file
from tests.support.site import decide, places, submit


def test_the_map_speaks_only_while_a_report_is_verified(client, island, volunteer, expert):
    def told():
        reports = client.get("/api/my/reports/").json()["results"]
        return [report["map_expected"] for report in reports]

    hit, miss = (
        submit(volunteer, island.good.taxon, places(island.good, suitable=suitable)[0])
        for suitable in (True, False)
    )
    client.force_login(volunteer)
    assert told() == [None, None]
    assert "The map" not in client.get("/my/reports/").text

    decide(expert, hit)
    decide(expert, miss)
    assert told() == [False, True]
    page = client.get("/my/reports/").text
    assert page.index("The map did not expect it here") < page.index("The map expected it here")

    observation_withdraw(observation_id=hit.pk, observer=volunteer)
    observation_edit(observation_id=miss.pk, observer=volunteer, changes={"finding": "treated"})
    assert told() == [None, None]
    assert set(hit.scores.values_list("outcome", flat=True)) == {"unverified"}


def test_the_list_shows_comments_and_photos_in_a_fixed_number_of_queries(
    client, volunteer, expert, thistle
):
    client.force_login(volunteer)
    counts = set()
    for comment in ("Leaves too narrow", "Wrong bracts"):
        report = submit(volunteer, thistle)
        [photo] = photos_add(report, [photo_file()])
        observation_review(
            observation_id=report.pk, reviewer=expert, decision="rejected", comment=comment
        )
        with CaptureQueriesContext(connection) as queries:
            page = client.get("/my/reports/").text
        counts.add(len(queries))
        assert comment in page
        assert photo.thumbnail_url in page
    assert len(counts) == 1
