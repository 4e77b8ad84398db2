from collections import Counter
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
import rasterio
from django.urls import reverse
from PIL import Image
from pyproj import Transformer

from occurrences.models import Observation, Taxon
from portal.public.habitat import public_raster
from tests.support.site import places, submit


def likely(client, place):
    rows = client.get("/api/likely/", {"longitude": place[0], "latitude": place[1]}).json()
    return {row["taxon"]: row for row in rows}


def test_the_season_counts_the_verified_finds_of_each_month(island, client):
    taxon = island.good.taxon
    finds = Observation.objects.filter(taxon=taxon, status="verified").exclude(finding="not_found")
    days = pd.DataFrame(finds.values_list("first_day", "last_day")).dropna().astype(str)
    expected = Counter(int(first[5:7]) for first, last in days.values if first[:7] == last[:7])

    season = client.get(reverse("api-taxon-season", args=[taxon.pk])).json()

    assert season["months"] == [expected[month] for month in range(1, 13)]
    assert season["reports"] == finds.count() > 100


def test_a_suggestion_follows_the_map_and_starts_a_guided_report(island, client):
    taxon = island.good.taxon
    with rasterio.open(public_raster(island.good)) as raster:
        to_degrees = Transformer.from_crs(raster.crs, 4326, always_xy=True)
        for habitat in (False, True):
            rows, columns = np.nonzero(raster.read(1) == habitat)
            middle = len(rows) // 2
            x, y = to_degrees.transform(*raster.xy(rows[middle], columns[middle]))
            assert likely(client, (x, y)).get(taxon.pk, {}).get("habitat", False) == habitat

    page = client.get(reverse("near_me"), {"longitude": x, "latitude": y})
    assert f"/reports/new/?taxon={taxon.pk}&amp;prompt=map" in page.text
    assert likely(client, (0, 89.99)) == {}
    assert client.get("/api/likely/?latitude=nan&longitude=0").status_code == 400


@pytest.mark.parametrize("through_a_member", [False, True])
def test_a_sensitive_taxon_has_no_public_map(island, client, thistle, through_a_member):
    taxon = island.good.taxon
    x, y = island.area.boundary.centroid.coords
    tile = reverse("habitat_tile", args=[island.good.pk, 0, 0, 0])
    page = reverse("species", args=[taxon.pk])
    assert Image.open(BytesIO(client.get(tile).content)).size == (256, 256)
    assert "/habitat/" in client.get(page).text

    taxon.members.add(thistle)
    Taxon.objects.filter(pk=(thistle if through_a_member else taxon).pk).update(sensitive=True)

    assert client.get(tile).status_code == 404
    assert "/habitat/" not in client.get(page).text
    for spot in [(x, y), *places(island.good, suitable=True)[::500]]:
        assert not likely(client, spot).get(taxon.pk, {}).get("habitat")


def test_the_list_pages_through_every_match_once(client, volunteer, thistle):
    reports = [submit(volunteer, thistle) for _ in range(25)]
    submit(volunteer, None)

    first = client.get(reverse("explore"), {"species": "scotch thisle"}).context
    second = client.get(reverse("explore"), {"taxon": thistle.pk, "before": first["older"]}).context

    assert first["reports"] + second["reports"] == reports[::-1]
    assert second["older"] is None


@pytest.mark.parametrize(
    "query", ["species=zzzzzz", "date_from=soon", "region=0", "before=x", "species=%00", "bbox=1"]
)
def test_a_bad_search_says_so_and_lists_nothing(client, volunteer, thistle, query):
    submit(volunteer, thistle)
    page = client.get(f"{reverse('explore')}?{query}")
    assert page.context["problems"]
    assert "reports" not in page.context


def test_species_are_found_despite_a_typo(client, thistle):
    Taxon.objects.create(name="Bromus tectorum", key="bromus tectorum")
    assert len(client.get(reverse("species_list")).context["page"]) == 2
    assert list(client.get(reverse("species_list"), {"species": "thisle"}).context["page"]) == [
        thistle
    ]
