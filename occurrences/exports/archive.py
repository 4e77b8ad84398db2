"""The Darwin Core Archive: the rows, what their columns mean, and EML in GBIF's profile."""

import uuid
from collections.abc import Iterable, Iterator
from io import BytesIO, UnsupportedOperation
from itertools import chain
from zipfile import ZIP_DEFLATED, ZipFile

import pyarrow as pa
from django.conf import settings
from django.template.loader import render_to_string

from occurrences.exports.rows import licence_address
from occurrences.exports.text import delimited

OWN_TERMS = ("finding", "harm", "infestedAreaM2", "private", "taxonGroup", "reportKey")
# The three that GBIF accepts, from the freest.
LICENCES = {
    licence_address("CC0"): "Public Domain (CC0 1.0)",
    licence_address("CC-BY"): "Creative Commons Attribution (CC-BY) 4.0",
    licence_address("CC-BY-NC"): "Creative Commons Attribution Non Commercial (CC-BY-NC) 4.0",
}


class _Pipe(BytesIO):
    """Has no position, so that a zip file is written without ever going back."""

    def tell(self) -> int:
        raise UnsupportedOperation

    def drain(self) -> bytes:
        written = self.getvalue()
        self.seek(0)
        self.truncate()
        return written


def archive_chunks(tables: Iterable[pa.Table]) -> Iterator[bytes]:
    licences: set[str] = set()

    def noting_licences(table: pa.Table) -> pa.Table:
        licences.update(table["license"].unique().to_pylist())
        return table

    rest, pipe = map(noting_licences, tables), _Pipe()
    first = next(rest)
    with ZipFile(pipe, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        terms = [_term(header) for header in first.column_names]
        archive.writestr(
            "meta.xml", render_to_string("occurrences/archive/meta.xml", {"terms": terms})
        )
        with archive.open("occurrence.txt", "w", force_zip64=True) as member:
            for chunk in delimited(chain([first], rest)):
                member.write(chunk)
                yield pipe.drain()
        archive.writestr("eml.xml", _eml(licences))
    yield pipe.drain()


def _term(header: str) -> str:
    if header in OWN_TERMS:
        return f"{settings.SITE_URL}/terms/{header}"
    vocabulary = "purl.org/dc" if header == "license" else "rs.tdwg.org/dwc"
    return f"http://{vocabulary}/terms/{header}"


def _eml(licences: set[str]) -> str:
    """The dataset takes its strictest row's licence, and claims none if any row is not open."""
    held = [licence for licence in LICENCES.items() if licence[0] in licences]
    context = {
        "package": uuid.uuid4(),
        "name": settings.SITE_NAME,
        "url": settings.SITE_URL,
        "licence": held[-1] if held and len(held) == len(licences) else None,
    }
    return render_to_string("occurrences/archive/eml.xml", context)
