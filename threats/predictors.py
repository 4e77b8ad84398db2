"""The site's records as the library's predictors. Both name each taxon by its name."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from fieldfare.cleaning.flagging import flag_records, kept
from fieldfare.cleaning.levels import Flag, flags_of
from fieldfare.cleaning.references import References
from fieldfare.names import name_key
from fieldfare.progress import Progress, silent
from fieldfare.threat.columns import RANGE_MEASURES
from fieldfare.threat.layers import ThreatLayer
from fieldfare.threat.predictors import predictors_from_records
from occurrences.bulk import copy_out
from occurrences.cleaning.services import site_references
from occurrences.ranges.records import counted_records
from threats.table import predictable_taxa


class SiteRecords:
    """Reads the counted records of some taxa, or of all, once."""

    def __init__(self, taxon_ids: Collection[int] | None = None) -> None:
        taxa = predictable_taxa()
        taxa = taxa if taxon_ids is None else taxa.filter(pk__in=taxon_ids)
        self.taxa = copy_out(taxa, {"name": str, "id": int, "group": str}).set_index("name")
        self._names = pd.Series(self.taxa.index, self.taxa["id"])
        rows = counted_records(taxon_ids)
        self.rows = rows.assign(taxon=rows["taxon"].map(self._names)).dropna(subset="taxon")

    def references(self, flags: Flag) -> References:
        found = site_references(self.taxa["id"], flags)
        ranges: dict[Hashable, Any] = {
            name_key(self._names[pk]): area for pk, area in (found.native_ranges or {}).items()
        }
        return replace(found, native_ranges=ranges or None)

    def cleaned(self, level: str) -> pd.DataFrame:
        if not level or self.rows.empty:
            return self.rows
        flags = flags_of(level)
        return self.rows[kept(flag_records(self.rows, self.references(flags), only=flags), level)]

    def predictors(
        self, rows: pd.DataFrame, layers: Sequence[ThreatLayer], progress: Progress = silent
    ) -> pd.DataFrame:
        """Return a row for every taxon, from some of the records. One with none has no measures."""
        found = pd.DataFrame(columns=list(RANGE_MEASURES), dtype=float)
        if len(rows):
            points = rows["taxon"], rows["longitude"], rows["latitude"]
            found = predictors_from_records(*points, layers, progress=progress)
        groups = self.taxa["group"].str.casefold()
        return found.reindex(self.taxa.index).assign(group=groups.where(groups != ""))
