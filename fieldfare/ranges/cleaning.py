"""The cleaning that the file commands offer."""

from pathlib import Path

import pandas as pd

from fieldfare.cleaning.flagging import flag_records, kept
from fieldfare.cleaning.levels import Flag, flags_of
from fieldfare.cleaning.references import References, read_institutions, read_native_ranges
from fieldfare.errors import InputError


class Cleaning:
    """A level, or none, with its reference files. A fault in them shows before records are read."""

    def __init__(
        self,
        level: str | None,
        institutions: Path | None = None,
        native_ranges: Path | None = None,
        crs: str | None = None,
    ) -> None:
        if level and Flag.OUTSIDE_RANGE in flags_of(level) and not native_ranges:
            raise InputError(f"Cleaning level {level} needs --native-ranges. Step C does not.")
        self.level = level
        self.references = References(
            read_institutions(institutions, crs=crs) if institutions else None,
            read_native_ranges(native_ranges, crs=crs) if native_ranges else None,
        )

    def applied_to(self, records: pd.DataFrame) -> pd.DataFrame:
        if not self.level:
            return records
        flags = flag_records(records, self.references, only=flags_of(self.level))
        return records[kept(flags, self.level)]
