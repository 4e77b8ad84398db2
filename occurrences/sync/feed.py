"""What the sync needs to know of a service."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from occurrences.sync.client import Client

Record = dict[str, Any]
# West, south, east and north.
Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Page:
    # Each under the headers of the service's own download, so that it reads as a file would.
    records: list[Record]
    # Where to go on from, as JSON.
    position: Any
    truncated: bool = False


@dataclass(frozen=True)
class Search:
    taxon_key: str
    box: Box
    since: datetime | None


@dataclass(frozen=True)
class Feed:
    # The setting that holds its address.
    setting: str
    # Which headers hold a record's identifier, longitude and latitude.
    headers: Mapping[str, str]
    # Its key for a scientific name, if exactly one taxon has that name.
    taxon_key: Callable[[Client, str], str | None]
    pages: Callable[[Client, Search, Any], Iterator[Page]]
