import re
from datetime import timedelta

from django.utils import timezone

from occurrences.models import Observation
from tests.occurrences.test_scopes import add_owl, add_region
from tests.support.site import decide, places, submit

JSON = {"content_type": "application/json"}


def test_review_through_the_api(client, volunteer, expert, thistle):
    first, second, own = (submit(observer, thistle) for observer in (volunteer, volunteer, expert))
    client.force_login(expert)

    def review(report, revision=1):
        fields = {"report": report.pk, "revision": revision, "decision": "verified"}
        return client.post("/api/reviews/", fields)

    def queued():
        return [item["report"]["id"] for item in client.get("/api/queue/").json()["results"]]

    assert queued() == [second.pk, first.pk]
    assert review(own).status_code == 403
    assert "changed since" in review(first, revision=7).text
    assert review(first).json()["reviewer"] == "Expert 1"
    evidence = client.get(f"/api/queue/{second.pk}/").json()
    assert [flag["kind"] for flag in evidence["flags"]] == ["duplicate"]
    assert [near["id"] for near in evidence["nearby"]] == [first.pk]
    assert evidence["observer_record"]["this_taxon"]["verified"] == 1

    bulk = {"decision": "rejected", "reports": [{"report": second.pk, "revision": 1}]}
    assert client.post("/api/reviews/bulk/", bulk, **JSON).status_code == 201
    assert queued() == []
    assert client.post("/api/reviews/undo/").json()[0]["decision"] == "undone"
    assert queued() == [second.pk]
    assert client.get("/api/queue/?after=x").status_code == 400


def test_ticked_reports_are_decided_together(client, volunteer, expert, thistle):
    for _ in range(3):
        submit(volunteer, thistle)
    client.force_login(expert)
    ticks = re.findall(r'name="seen" value="(.+?)"', client.get("/review/").text)
    page = client.post("/review/", {"decision": "verified", "seen": ticks[:2]}, follow=True).text
    assert "2 reports: verified." in page and "1 report is waiting" in page


def test_the_review_page_is_the_same_whatever_the_map_says(island, client, volunteer, expert):
    report = submit(volunteer, island.good.taxon, places(island.good, suitable=False)[0])
    client.force_login(expert)

    def page():
        return re.sub(r"\w{64}", "", client.get(f"/review/{report.pk}/").text)

    before = page()
    assert ".png" not in before.split("<main")[1]
    assert report.scores.all().delete()[0]
    Observation.objects.filter(pk=report.pk).update(prompt="map")
    assert page() == before


def test_a_manager_sets_a_scope_and_sees_what_it_leaves_uncovered(
    client, volunteer, expert, manager, thistle
):
    owl, west = add_owl(), add_region("West", -112, -111)
    old, _, done, secret = (submit(volunteer, taxon) for taxon in (thistle, thistle, thistle, owl))
    decide(expert, done)
    Observation.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(days=40))
    client.force_login(manager)
    url, api = f"/manage/people/{expert.pk}/scope/", f"/api/people/{expert.pk}/scope/"
    assert client.get(api).json()["any_taxon"]
    assert "no taxon named Nonesuch" in client.post(url, {"taxa": "Nonesuch"}).text
    client.post(url, {"taxa": "Scotch thistle", "regions": [west.pk]})
    assert client.get(api).json()["regions"] == [west.pk]
    assert client.put(api, {"taxa": [thistle.pk], "groups": [], "regions": []}, **JSON).json()[
        "anywhere"
    ]

    columns = ("name", "under_a_week", "older", "experts")
    rows = [tuple(row[name] for name in columns) for row in client.get("/api/backlog/").json()]
    assert rows == [(thistle.name, 1, 1, 1), (owl.name, 1, 0, 0)]
    assert "Managers only" in client.get("/manage/backlog/").text
    client.force_login(expert)
    assert client.get(f"/review/{secret.pk}/").url == secret.get_absolute_url()
    assert client.get(f"/api/queue/{secret.pk}/").status_code == 404
