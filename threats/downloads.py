"""The table of predictions as a file."""

from pathlib import Path

import pandas as pd

from fieldfare.csv_text import csv_text
from fieldfare.outputs import draft_of
from threats.models import ThreatVersion
from threats.table import CAVEAT, priorities, threat_table

COLUMNS = [
    *("probability", "threatened", "uncertain", "invasive", "common_name"),
    *("category", "criteria", "year", "assessed_as", "assessment_id"),
]


def table_csv(version: ThreatVersion | None, *, exact: bool = False) -> str:
    """Give every taxon a row. Only a manager's probabilities are `exact`."""
    fields = ["predicted__probability" if exact else "probability", *COLUMNS[1:]]
    rows = threat_table(version).order_by("name").values_list("name", *fields)
    table = pd.DataFrame(list(rows), columns=["taxon", *COLUMNS], dtype=object)
    for name in ("threatened", "uncertain", "invasive"):
        table[name] = table[name].map({True: "true", False: "false"})
    ranked = priorities(version).values_list("name", flat=True)
    ranks = table["taxon"].map({name: rank for rank, name in enumerate(ranked, 1)})
    table.insert(4, "priority", ranks.astype("Int64"))
    table = table.astype({"probability": float, "year": "Int64"}).round(6)
    texts = table.select_dtypes(["str", "object"]).fillna("")
    return csv_text(table.assign(**texts, model=version and version.number, note=str(CAVEAT)))


def table_write(version: ThreatVersion, path: Path) -> None:
    with draft_of(path) as draft:
        draft.write_bytes(table_csv(version, exact=True).encode())
