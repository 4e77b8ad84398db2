"""Read a file of names: WCVP, a Darwin Core taxon file or archive, or a plain list."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from xml.etree import ElementTree
from zipfile import is_zipfile

import numpy as np
import pandas as pd

from fieldfare.errors import InputError
from fieldfare.names import LONGEST_NAME, clean_name, name_key
from fieldfare.records.column import Column
from fieldfare.records.darwin_core_archive import read_part
from fieldfare.records.delimited import TextFile, text_encoding
from fieldfare.records.files import open_table
from fieldfare.records.reader import DAMAGE
from fieldfare.records.table import Cells, Table
from fieldfare.records.unpack import Archive

# Each field's headers, best first, in lower case with only their letters.
HEADERS = {
    "name": (
        *("taxonname", "scientificname", "latinname", "speciesname", "fullname", "binomial"),
        *("taxon", "taxa", "species", "name"),
    ),
    "genus": ("genus",),
    "authors": ("taxonauthors", "scientificnameauthorship", "authority", "authors", "author"),
    "common_name": ("commonname", "vernacularname", "englishname"),
    "id": ("plantnameid", "taxonid", "id"),
    "accepted_id": ("acceptedplantnameid", "acceptednameusageid"),
    "accepted": ("acceptednameusage", "acceptedscientificname", "acceptedname"),
    "status": ("taxonstatus", "taxonomicstatus"),
}
_NOT_ACCEPTED = "synonym|misapplied|unplaced|illegitimate|invalid|orthographic"
_DOUBTFUL = "misapplied|pro ?_?parte|ambiguous"
# Most names need no tidying, and tidying a million takes a while.
_TIDY = re.compile(r"[A-Z][a-z]+ [a-z]{5,}")
_MARKUP = re.compile(r"[<>{}]|://")
_PLAIN_WORD = re.compile(r"(?<!\S)[a-z]+(?!\S)")
_MOST_PLAIN_WORDS = 4


def read_names(path: Path, encoding: str | None = None) -> pd.DataFrame:
    """Return each row's key, name, authors, common_name, accepted name and whether it is doubtful.

    An accepted name is its own `accepted`. It is empty for a name that the file does not place.
    """
    try:
        with TemporaryDirectory(prefix="fieldfare-") as scratch:
            names = _tidied(_columns(_open(path, Path(scratch), encoding)))
        if names.empty:
            raise InputError("it holds no names.")
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error
    except (*DAMAGE, ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"{path.name}: it cannot be read ({error}).") from error
    return names


def _open(path: Path, scratch: Path, encoding: str | None) -> Table:
    if is_zipfile(path):
        archive = Archive(path, scratch)
        if descriptor := archive.named("meta.xml"):
            return _taxon_core(archive, descriptor)
        if member := archive.named("wcvp_names.csv"):
            path = archive.extract(member)
    with path.open("rb") as file:
        first_line = file.readline(2**16).decode("utf-8-sig", "replace").strip("\r\n")
    for mark in "|\t":
        headers = tuple(first_line.split(mark))
        # WCVP and GBIF never quote, and some of their cells begin with a quote mark.
        if {"name", "accepted_id"} <= set(name_columns(headers)) and '"' not in first_line:
            text = TextFile(path, text_encoding(path, encoding), mark, "", len(headers), 1, 1)
            return Table(headers, text.load)
    return open_table(path, _HeaderScore(), scratch, encoding)


def _taxon_core(archive: Archive, descriptor: str) -> Table:
    core = ElementTree.parse(archive.extract(descriptor)).getroot().find("{*}core")
    if core is None or not core.get("rowType", "").endswith("/Taxon"):
        raise InputError("its meta.xml describes no table of taxa.")
    part = read_part(archive, PurePosixPath(descriptor).parent, core)
    terms = {index: term.replace("coreid", "id") for term, index in part.indexes.items()}
    headers = tuple(terms.get(index, "") for index in range(part.file.width))
    if "name" not in name_columns(headers):
        raise InputError("its meta.xml lists no scientificName.")
    return Table(headers, part.file.load)


class _HeaderScore:
    """Prefers a row of known headers. Failing that, a list starts at its first row."""

    def __init__(self) -> None:
        self.cells: set[str] = set()

    def __call__(self, row: Sequence[str]) -> int:
        filled = [" ".join(cell.split()) for cell in row if cell.strip()]
        # A line cut at its spaces, which would part each genus from its epithet.
        if not filled or (len(filled) > 1 and " ".join(filled) in self.cells):
            return 0
        if is_whole := not any(re.search(r"[\t;|]", cell) for cell in row):
            self.cells.update(filled)
        return 1 + is_whole + 2 * len(name_columns(row))


def name_columns(headers: Sequence[str]) -> dict[str, int]:
    keys = [re.sub(r".*[:/]|[^a-z]", "", header[:200].lower()) for header in headers]
    return {
        field: keys.index(found)
        for field, wanted in HEADERS.items()
        if (found := next((header for header in wanted if header in keys), None))
    }


def _columns(table: Table) -> dict[str, Column]:
    positions = name_columns(table.headers)
    if "name" not in positions:
        if set(positions) != {"common_name"}:
            return _list_without_header(table, positions)
        positions = {"name": positions["common_name"]}
    if "<" in (header := table.headers[positions["name"]]):
        raise _not_a_list(header)
    cells = table.load(sorted(set(positions.values())))
    refuse_shifted_rows(cells, table)
    return {field: cells.columns[position] for field, position in positions.items()}


def refuse_shifted_rows(cells: Cells, table: Table) -> None:
    # In a single column, what follows a comma is an author's year.
    if len(table.headers) > 1 and cells.overlong.any():
        raise InputError(
            f"row {cells.row_numbers[cells.overlong][0]} has more cells than the header. "
            "A cell may hold the separator without quotes."
        )


def _list_without_header(table: Table, known: dict[str, int]) -> dict[str, Column]:
    first = next((n for n, cell in enumerate(table.headers) if re.search("[A-Za-z]", cell)), None)
    if known or first is None or sum(map(bool, table.headers[first:])) > 2:
        raise InputError(
            f"it has no column of names. Its first row is: {', '.join(table.headers)[:200]}. "
            "Head that column 'scientific name'."
        )
    lines = [table.headers[first], *table.load([first]).columns[first].text().to_pylist()]
    _refuse_other_text([line for line in lines if line and not line.startswith("#")])
    return {"name": Column.of(lines, np.arange(len(lines)))}


def _refuse_other_text(lines: Sequence[str]) -> None:
    """With no header to vouch for it, a list must look like one. It may have a wordy title."""
    sentences = [line for line in lines if len(_PLAIN_WORD.findall(line)) > _MOST_PLAIN_WORDS]
    strays = [line for line in lines if _MARKUP.search(line)]
    if strays or len(sentences) > len(lines) / 4:
        raise _not_a_list((strays or sentences)[0])


def _not_a_list(line: str) -> InputError:
    return InputError(
        f"it is not a list of names: it has '{line[:60]}'. Give one name on each line, or a table "
        "with a column headed 'scientific name'."
    )


def _tidied(columns: dict[str, Column]) -> pd.DataFrame:
    rows = pd.DataFrame(
        {field: c.replace('^"(.*)"$', r"\1").text().to_pandas() for field, c in columns.items()}
    )
    rows = rows.assign(**dict.fromkeys(set(HEADERS) - set(rows), ""))
    rows = rows[rows["name"].str.contains("^[^#]*[A-Za-z]")].reset_index(drop=True)
    if (too_long := rows["name"].str.len() > LONGEST_NAME).any():
        start = rows["name"][too_long].iloc[0][:40]
        raise InputError(f"the name '{start}…' has more than {LONGEST_NAME} characters.")
    is_epithet = rows["name"].str.fullmatch("[a-z-]+( (subsp|ssp|var|f)\\.? .*)?")
    names = rows["name"].mask(
        is_epithet & (rows["genus"] != ""), rows["genus"] + " " + rows["name"]
    )
    rows["name"] = pd.Series(map(_bare_name, names, rows["authors"], strict=True), dtype=str)
    rows["key"] = pd.Series(
        (name.lower() if _TIDY.fullmatch(name) else name_key(name) for name in rows["name"]),
        dtype=str,
    )
    rows["accepted"] = _accepted_names(rows)
    rows["doubtful"] = rows["status"].str.contains(_DOUBTFUL, case=False)
    return rows[["key", "name", "authors", "common_name", "accepted", "doubtful"]]


def _bare_name(name: str, authors: str) -> str:
    return name if _TIDY.fullmatch(name) else clean_name(name.removesuffix(f" {authors}"))


def _accepted_names(rows: pd.DataFrame) -> pd.Series:
    stands = ~rows["status"].str.contains(_NOT_ACCEPTED, case=False) & (rows["accepted_id"] == "")
    by_id = rows[rows["id"] != ""].drop_duplicates("id").set_index("id")["name"]
    written = rows["accepted"][rows["accepted"] != ""].map(clean_name)
    accepted = rows["accepted_id"].map(by_id).astype(object).fillna(written)
    return accepted.fillna(rows["name"].where(stands, "")).astype(str)
