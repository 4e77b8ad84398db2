"""What cleaning takes from its user: institutions, native ranges and further land."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import shapely

from fieldfare.cleaning.sphere import Points
from fieldfare.errors import InputError
from fieldfare.names import name_key, parent_name
from fieldfare.records.reader import read_records
from fieldfare.records.sources import header_key
from fieldfare.vectors import read_areas

TAXON_HEADERS = ("scientificname", "sciname", "taxon", "taxonname", "binomial", "species", "name")


@dataclass(frozen=True)
class References:
    institutions: Points | None = None
    # By `name_key` where the records' taxa are names, and otherwise by whatever they are.
    native_ranges: Mapping[Hashable, shapely.Geometry] | None = None
    # Study areas, which may be islands too small for the coastline.
    land: Sequence[shapely.Geometry] = ()

    def native_range(self, taxon: Hashable) -> shapely.Geometry | None:
        ranges = self.native_ranges or {}
        if ranges and isinstance(taxon, str):
            return ranges.get(name_key(taxon)) or ranges.get(name_key(parent_name(taxon) or ""))
        return ranges.get(taxon)


def read_institutions(path: Path, *, crs: str | None = None) -> Points:
    """Read a table with a name, a longitude and a latitude. Rows that lack one are passed over."""
    rows = read_records(path, crs=crs, columns={"taxon": "name", "date": "", "year": ""}).rows
    if rows.empty:
        raise InputError(f"{path.name}: no row has a name, a longitude and a latitude.")
    return rows[["longitude", "latitude"]].to_numpy()


def read_native_ranges(path: Path, *, crs: str | None = None) -> dict[Hashable, shapely.Geometry]:
    """Read polygons that each name their taxon. Return each taxon's range by its `name_key`."""
    features = read_areas(path, crs, path.name, trusted=False)
    columns = {header_key(str(header)): cells for header, cells in features.attributes.items()}
    names = next((columns[key] for key in TAXON_HEADERS if key in columns), None)
    if names is None or not all(isinstance(name, str) and name_key(name) for name in names):
        raise InputError(
            f"{path.name} has no column that names the taxon of every polygon. "
            "Add one called species."
        )
    parts = defaultdict(list)
    for name, area in zip(names, features.areas, strict=True):
        parts[name_key(name.replace("\0", ""))].append(area)
    return {key: shapely.union_all(areas) for key, areas in parts.items()}
