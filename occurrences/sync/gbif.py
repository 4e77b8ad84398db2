"""GBIF's occurrence search."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from occurrences.sync.client import Client
from occurrences.sync.feed import Box, Feed, Page, Record, Search

PAGE_SIZE = 300
# Its search allows offsets up to 100,000, but restricts those who use 10,000 or more.
DEEPEST_RECORD = 10_000
# The taxonomy whose keys /species/match gives. GBIF has others, and may change its default.
BACKBONE = "d7dddbf4-2cf0-4f39-9b2a-bb099caae36c"
SMALLEST_BOX_DEGREES = 1e-4
# Its API and its downloads use the same names.
TERMS = (
    *("datasetKey", "occurrenceID", "catalogNumber", "basisOfRecord", "license", "recordedBy"),
    *("scientificName", "species", "infraspecificEpithet", "vernacularName"),
    *("decimalLongitude", "decimalLatitude", "coordinateUncertaintyInMeters", "locality"),
    *("informationWithheld", "dataGeneralizations", "eventDate", "year", "month", "day"),
    *("occurrenceStatus", "individualCount", "organismQuantity", "occurrenceRemarks"),
    *("establishmentMeans", "degreeOfEstablishment", "identificationVerificationStatus"),
)


def taxon_key(client: Client, name: str) -> str | None:
    match = client.get("/species/match", name=name, strict=True)
    # Any other match is a near miss or a higher rank, and would bring the wrong records.
    if match["matchType"] != "EXACT":
        return None
    return str(match.get("acceptedUsageKey") or match["usageKey"])


def pages(client: Client, search: Search, position: dict[str, Any] | None) -> Iterator[Page]:
    """Page by offset, and halve any box that holds more records than offsets can reach."""
    position = position or {"boxes": [search.box], "offset": 0, "count": 0}
    while position["boxes"]:
        (box, *waiting), offset = position["boxes"], position["offset"]
        limit = min(PAGE_SIZE, DEEPEST_RECORD - offset)
        reply = _search(client, search, box, offset=offset, limit=limit)
        count, records = reply["count"], [_as_exported(record) for record in reply["results"]]
        is_too_deep = count > DEEPEST_RECORD
        if is_too_deep and (halves := _halves(box)):
            position = {"boxes": [*halves, *waiting], "offset": 0, "count": 0}
        elif count < position["count"]:
            # Records have gone since the last page, so later ones have moved up unseen.
            position = {**position, "offset": 0, "count": 0}
        elif reply["endOfRecords"] or not records or offset + limit == DEEPEST_RECORD:
            position = {"boxes": waiting, "offset": 0, "count": 0}
        else:
            position = {**position, "offset": offset + len(records), "count": count}
        yield Page(records, position, truncated=is_too_deep and not _halves(box))


def _search(client: Client, search: Search, box: Box, **paging: int) -> dict[str, Any]:
    west, south, east, north = box
    tomorrow = datetime.now(UTC).date() + timedelta(days=1)
    return client.get(
        "/occurrence/search",
        taxonKey=search.taxon_key,
        checklistKey=BACKBONE,
        decimalLongitude=f"{west:.6f},{east:.6f}",
        decimalLatitude=f"{south:.6f},{north:.6f}",
        hasCoordinate=True,
        hasGeospatialIssue=False,
        occurrenceStatus=["PRESENT", "ABSENT"],
        lastInterpreted=search.since and f"{search.since.date()},{tomorrow}",
        **paging,
    )


def _halves(box: Box) -> list[Box]:
    west, south, east, north = box
    if max(east - west, north - south) < SMALLEST_BOX_DEGREES:
        return []
    x, y = (west + east) / 2, (south + north) / 2
    if east - west > north - south:
        return [(west, south, x, north), (x, south, east, north)]
    return [(west, south, east, y), (west, y, east, north)]


def _as_exported(record: Record) -> Record:
    return {"gbifID": record["key"], **{term: record.get(term) for term in TERMS}}


FEED = Feed(
    "GBIF_API", {"id": "gbifID", "x": "decimalLongitude", "y": "decimalLatitude"}, taxon_key, pages
)
