from django.urls import reverse

from tests.support.site import command


def test_too_few_maps_are_explained_and_enough_are_analysed(island, manager, client, monkeypatch):
    client.force_login(manager)
    page = reverse("drivers", args=[island.area.pk])
    assert "There are 2" in client.get(page).text

    monkeypatch.setattr("fieldfare.improvement.drivers.MIN_TAXA", 2)
    result = command("drivers", island.area)
    (good,) = (row for row in result["maps"] if row["taxon"] == island.good.taxon.name)
    counted = island.good.scores.filter(outcome__in=["hit", "miss"])
    names = set(counted.values_list("observation__observer_name", flat=True))
    points = list(counted.values_list("observation__point", flat=True))
    regions = [r for r in island.area.regions.all() if any(map(r.boundary.prepared.covers, points))]
    assert good["predictors"]["Reporters"] == len(names)
    assert good["predictors"]["Regions with reports"] == len(regions) > 0
    assert "Partial dependence" in client.get(page).text
