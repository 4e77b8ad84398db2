"""iNaturalist's API, version 1."""

from collections.abc import Iterator
from datetime import datetime

from django.db.models import QuerySet

from fieldfare.names import name_key
from occurrences.models import Observation
from occurrences.sync.client import Client
from occurrences.sync.feed import Feed, Page, Record, Search

PAGE_SIZE = 200
# The header in its CSV export -> the name in its API.
PLAIN_FIELDS = {
    "id": "id",
    "observed_on": "observed_on",
    "quality_grade": "quality_grade",
    "captive_cultivated": "captive",
    "coordinates_obscured": "obscured",
    "geoprivacy": "geoprivacy",
    "taxon_geoprivacy": "taxon_geoprivacy",
    "positional_accuracy": "positional_accuracy",
    "public_positional_accuracy": "public_positional_accuracy",
    "license": "license_code",
    "place_guess": "place_guess",
    "description": "description",
}


def taxon_key(client: Client, name: str) -> str | None:
    taxa = client.get("/taxa", q=name, is_active=True, per_page=PAGE_SIZE)["results"]
    # A synonym shows only as the term that matched.
    for field in ("name", "matched_term"):
        if keys := [t["id"] for t in taxa if name_key(t.get(field) or "") == name_key(name)]:
            return str(keys[0]) if len(keys) == 1 else None
    return None


def pages(client: Client, search: Search, position: int | None) -> Iterator[Page]:
    """Page by identifier, because page numbers stop at 10,000 records."""
    corners = dict(zip(("swlng", "swlat", "nelng", "nelat"), search.box, strict=True))
    while records := _observations(
        client, search.since, taxon_id=search.taxon_key, id_above=position, **corners
    ):
        position = records[-1]["id"]
        yield Page(records, position)


def changed_pages(
    client: Client, reports: QuerySet[Observation], since: datetime | None, position: int | None
) -> Iterator[Page]:
    """Ask after stored reports. One that is renamed, moved or made private leaves the search."""
    numbered = reports.filter(source="inaturalist", source_id__regex=r"^\d+$").order_by("pk")
    while batch := dict(
        numbered.filter(pk__gt=position or 0).values_list("pk", "source_id")[:PAGE_SIZE]
    ):
        position = max(batch)
        yield Page(_observations(client, since, id=",".join(batch.values())), position)


def _observations(client: Client, since: datetime | None, **filters: object) -> list[Record]:
    reply = client.get(
        "/observations",
        updated_since=since and since.isoformat(timespec="seconds"),
        order_by="id",
        order="asc",
        per_page=PAGE_SIZE,
        **filters,
    )
    return [_as_exported(observation) for observation in reply["results"]]


def _as_exported(observation: Record) -> Record:
    taxon = observation.get("taxon") or {}
    longitude, latitude = (observation.get("geojson") or {}).get("coordinates", (None, None))
    return {
        **{header: observation.get(name) for header, name in PLAIN_FIELDS.items()},
        "scientific_name": taxon.get("name"),
        "common_name": taxon.get("preferred_common_name"),
        "user_login": (observation.get("user") or {}).get("login"),
        "longitude": longitude,
        "latitude": latitude,
    }


FEED = Feed("INATURALIST_API", {"id": "id", "x": "longitude", "y": "latitude"}, taxon_key, pages)
