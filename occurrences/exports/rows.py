"""Reports as tables with Darwin Core headers, a batch at a time."""

from collections.abc import Callable, Iterator
from datetime import date
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from django.db.models import Case, F, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Concat, Greatest, NullIf

from accounts.models import User
from occurrences.bulk import copy_out, latitude_of, longitude_of
from occurrences.exports.selection import REPORT_KEY
from occurrences.models import SITE_SOURCE, Finding, Observation, Taxon
from occurrences.models.observation import ADDRESS

ROWS_AT_ONCE = 20_000
# From a cell's centre to its corner at the equator, rounded up.
CELL_RADIUS_M = 16_000.0
# The same, and as far again as sources are known to move a point.
MOVED_RADIUS_M = 50_000.0
GENERALISED = "The coordinates are the centre of a cell of 0.2 degrees."
MOVED = "The source of this record moved or blurred its coordinates."
WITHHELD = "The exact coordinates, their accuracy, the locality, quantity and remarks are withheld."
# Darwin Core wants a type beside each quantity, which here may be a count, a cover or a word.
QUANTITY_TYPE = "abundance as recorded"
FREE_TEXT = ("locality", "notes", "abundance")
READ = {
    **dict.fromkeys(("id", "taxon_id", "observer_id"), int),
    **dict.fromkeys(("longitude", "latitude", "uncertainty", "infested_area_m2"), float),
    **dict.fromkeys(("exact", "obscured", "secret", "wild", "harm", "voucher"), bool),
    **dict.fromkeys(("first_day", "last_day"), date),
    **dict.fromkeys(("identifier", "key", "finding", "status", "observer_name", "licence"), str),
    **dict.fromkeys(("source", *(f"shown_{name}" for name in FREE_TEXT)), str),
}


def licence_address(code: str) -> str:
    if code == "CC0":
        return "http://creativecommons.org/publicdomain/zero/1.0/legalcode"
    return code and f"http://creativecommons.org/licenses/{code[3:].lower()}/4.0/legalcode"


def tables(reports: QuerySet[Observation]) -> Iterator[pa.Table]:
    """Yield at least one table. No query stays open while a slow download takes its rows."""
    shown, last = _as_shown(reports).order_by("pk"), 0
    while True:
        rows = copy_out(shown.filter(pk__gt=last)[:ROWS_AT_ONCE], READ)
        yield _darwin_core(rows)
        if len(rows) < ROWS_AT_ONCE:
            return
        last = int(rows["id"].iloc[-1])


def _as_shown(reports: QuerySet[Observation]) -> QuerySet[Observation]:
    """Whatever is withheld never leaves the database."""
    return reports.annotate(
        longitude=longitude_of("shown_point"),
        latitude=latitude_of("shown_point"),
        uncertainty=Case(
            When(exact=True, then=NullIf("accuracy_m", 0.0)),
            When(obscured=True, then=Greatest("accuracy_m", MOVED_RADIUS_M)),
            default=CELL_RADIUS_M,
        ),
        secret=Q(exact=True) & (Q(private=True) | Q(sensitive=True)),
        identifier=_identifier(),
        key=REPORT_KEY,
        **{f"shown_{name}": Case(When(exact=True, then=name)) for name in FREE_TEXT},
    )


def _identifier() -> Case:
    def after(prefix: str, name: Any = "source_id") -> Concat:
        return Concat(Value(prefix), name, output_field=TextField())

    own = after("urn:uuid:", REPORT_KEY)
    return Case(
        When(source=SITE_SOURCE, then=after("urn:uuid:")),
        # The source may show the point that this site hides.
        When(Q(exact=False) & (Q(obscured=False) | Q(private=True)), then=own),
        When(source="inaturalist", then=after("https://www.inaturalist.org/observations/")),
        When(source="gbif", then=after("https://www.gbif.org/occurrence/")),
        When(source_id__regex=r"^(urn:(uuid|lsid|catalog):|https?://)", then=F("source_id")),
        # An identifier that was made from a row's content is a hash of its true point.
        default=own,
    )


def _darwin_core(rows: pd.DataFrame) -> pa.Table:
    def text(values: Any) -> pa.Array:
        return pa.array(values, pa.string())

    def either(condition: pd.Series, yes: Any, no: Any = "") -> pa.Array:
        return pc.if_else(pa.array(condition, pa.bool_()), yes, no)

    def each(column: str, word: Callable[[Any], str]) -> pa.Array:
        codes, values = rows[column].factorize()
        return text([word(value) for value in values]).take(pa.array(codes, mask=codes < 0))

    taxa = Taxon.with_merged.in_bulk(rows["taxon_id"].unique().tolist())
    users = User.objects.in_bulk(rows["observer_id"].dropna().astype(int).unique().tolist())
    first, last = (pa.array(rows[day]).cast(pa.date32()) for day in ("first_day", "last_day"))
    first, last = first.cast(pa.string()), last.cast(pa.string())
    span = pc.binary_join_element_wise(first, last, "/")
    absent = rows["finding"].isin([Finding.NOT_FOUND, Finding.ERADICATED])
    member = each("observer_id", lambda pk: str(users[pk]))
    return pa.table(
        {
            "occurrenceID": text(rows["identifier"]),
            "basisOfRecord": either(rows["voucher"], "PreservedSpecimen", "HumanObservation"),
            "scientificName": each("taxon_id", lambda pk: taxa[pk].name),
            "vernacularName": each("taxon_id", lambda pk: taxa[pk].common_name),
            "eventDate": pc.if_else(pc.equal(first, last), first, span).fill_null(""),
            "decimalLatitude": pa.array(rows["latitude"]),
            "decimalLongitude": pa.array(rows["longitude"]),
            "geodeticDatum": pa.repeat("EPSG:4326", len(rows)),
            "coordinateUncertaintyInMeters": pa.array(rows["uncertainty"]),
            "occurrenceStatus": either(absent, "absent", "present"),
            "organismQuantity": text(rows["shown_abundance"]),
            "organismQuantityType": either(rows["shown_abundance"].fillna("") != "", QUANTITY_TYPE),
            "degreeOfEstablishment": either(~rows["wild"], "managed"),
            "identificationVerificationStatus": text(rows["status"]),
            "recordedBy": pc.coalesce(
                member, pc.replace_substring_regex(text(rows["observer_name"]), ADDRESS, "")
            ),
            "license": each("licence", licence_address),
            "datasetName": text(rows["source"]),
            "locality": text(rows["shown_locality"]),
            "occurrenceRemarks": text(rows["shown_notes"]),
            "dataGeneralizations": either(
                ~rows["exact"], GENERALISED, either(rows["obscured"], MOVED)
            ),
            "informationWithheld": either(~rows["exact"], WITHHELD),
            "finding": text(rows["finding"]),
            "harm": pa.array(rows["harm"], pa.bool_()),
            "infestedAreaM2": pa.array(rows["infested_area_m2"]),
            "private": pa.array(rows["secret"], pa.bool_()),
            "taxonGroup": each("taxon_id", lambda pk: taxa[pk].group),
            "reportKey": text(rows["key"]),
        }
    )
