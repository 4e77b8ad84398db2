"""Reads assessments from a Red List export or a plain table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from fieldfare.errors import InputError
from fieldfare.names import LONGEST_NAME
from fieldfare.records.reader import blaming
from fieldfare.records.sources import header_key
from fieldfare.threat.categories import NAMES, category_code
from fieldfare.threat.tables import find_column, load_table, missing_column, name_column

# Each field's header keys, best first.
HEADERS = {
    "category": "redlistcategory redlistcategorycode iucnredlistcategory iucncategory rlcategory "
    "threatcategory category labels label redliststatus iucnstatus threatstatus "
    "conservationstatus redlist iucn status",
    "criteria": "redlistcriteria iucncriteria criteria criterion",
    "year": "yearpublished publishedyear publicationyear published year assessmentyear "
    "yearassessed assessmentdate date",
    "assessment_id": "assessmentid",
    "taxon_id": "internaltaxonid sistaxonid",
    "scope": "scopes scope",
    "subpopulation": "subpopulationname subpopulation",
    "genus": "genus genusname",
}
COLUMNS = ["row", "name", "category", "criteria", "year", "assessment_id", "taxon_id"]
# National lists often write "EN B1ab(iii)" in one cell.
_WITH_CRITERIA = r"^(CR|EN|VU|NT)[\s:,]+([(\[]?[A-E](?:[\d;+)\]].*)?)$"
_YEAR = r"(?<!\d)((?:19|20)\d\d)(?!\d)"


@dataclass(frozen=True)
class Assessments:
    # COLUMNS. `name` is as written, `category` is a code, and `year` may be missing.
    rows: pd.DataFrame
    # row, name and reason: no_name, no_category, subpopulation or other_scope.
    skipped: pd.DataFrame


def read_assessments(
    path: Path | str, *, scope: str | None = None, name: str | None = None
) -> Assessments:
    """Read every assessment. `name` stands for the file in messages.

    Of a file that mixes scopes, only the global assessments are kept, or those of `scope`.
    """
    path = Path(path)
    with blaming(name or path.name):
        known = " ".join(HEADERS.values()).split()
        headers, cells = load_table(path, known, lambda row: _positions(row).values())
        positions = _positions(headers)
        rows = pd.DataFrame(
            {field: cells.columns[at].text().to_pandas() for field, at in positions.items()}
        ).assign(row=cells.row_numbers, **dict.fromkeys(set(HEADERS) - set(positions), ""))

        def refuse(faulty: pd.Series, field: str, fault: str) -> None:
            if faulty.any():
                first = rows[faulty].iloc[0]
                raise InputError(
                    f"the column {headers[positions[field]]} holds {first[field][:40]!r} "
                    f"in row {first['row']}, which {fault}."
                )

        is_epithet = rows["name"].str.fullmatch("[a-z-]+") & (rows["genus"] != "")
        rows["name"] = rows["name"].mask(is_epithet, rows["genus"] + " " + rows["name"])
        for field in ("assessment_id", "taxon_id"):
            rows[field] = rows[field].str.removesuffix(".0")
        both = rows["category"].str.extract(_WITH_CRITERIA)
        rows["category"] = both[0].fillna(rows["category"])
        rows["criteria"] = rows["criteria"].mask(rows["criteria"] == "", both[1].fillna(""))
        codes = rows["category"].map({t: category_code(t) for t in rows["category"].unique()})
        years = rows["year"].str.replace(r"^(\d)[,. ](\d{3})$", r"\1\2", regex=True)
        years = years.str.extract(_YEAR)[0]
        reasons = np.select(
            [
                rows["name"] == "",
                rows["category"] == "",
                (rows["subpopulation"] != "") | rows["name"].str.contains("(?i)subpopulation"),
                ~_in_scope(rows["scope"], scope),
            ],
            ["no_name", "no_category", "subpopulation", "other_scope"],
            "",
        )
        kept = reasons == ""
        refuse(rows["name"].str.len() > LONGEST_NAME, "name", "is too long for a name")
        refuse(codes.isna() & kept, "category", f"is no Red List category ({', '.join(NAMES)})")
        refuse(years.isna() & (rows["year"] != "") & kept, "year", "has no year of four digits")
        if not kept.any():
            raise InputError("no row has both a name and a category.")
    usable = rows.assign(category=codes, year=pd.to_numeric(years).astype("Int64"))[kept]
    skipped = rows[["row", "name"]].assign(reason=reasons)[~kept]
    return Assessments(usable[COLUMNS].reset_index(drop=True), skipped.reset_index(drop=True))


def _positions(headers: Sequence[str]) -> dict[str, int]:
    found = {field: find_column(headers, keys.split()) for field, keys in HEADERS.items()}
    positions = {"name": name_column(headers)}
    if found["category"] is None:
        raise missing_column("Red List categories", "category", headers)
    return positions | {field: at for field, at in found.items() if at is not None}


def _in_scope(scopes: pd.Series, wanted: str | None) -> pd.Series:
    """A taxon that is common in the world may be Critically Endangered in one region."""
    parts = {text: set(map(header_key, re.split("[&,;]", text))) for text in set(scopes)}
    has_it = scopes.isin([text for text in parts if header_key(wanted or "global") in parts[text]])
    stated = sorted(set(scopes) - {""})
    if not has_it.any() and (wanted or len(stated) > 1):
        raise InputError(
            f"it has no assessment whose scope is {wanted or 'Global'}. "
            f"Choose among its scopes: {'; '.join(stated[:10]) or 'it states none'}."
        )
    return has_it | (scopes == "") | (not has_it.any())
