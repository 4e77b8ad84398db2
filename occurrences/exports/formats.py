"""The kinds of file, by their endings, and how many reports each may hold."""

from dataclasses import dataclass

from django.utils.translation import gettext, gettext_lazy

from fieldfare.errors import InputError
from occurrences.exports.selection import Selection

EXCEL_ROWS = 1_048_575
# For anyone but a manager, in the formats that keep a server busy before they send anything.
UNSTREAMED_ROWS = 50_000


@dataclass(frozen=True)
class Format:
    name: str
    purpose: object
    media_type: str
    # In this package. Writers load pandas and GDAL, so they are imported when first needed.
    writer: str
    streams: bool = True
    most_rows: int | None = None

    def refusal(self, selection: Selection) -> str | None:
        limit = self.most_rows if self.streams or selection.unlimited else UNSTREAMED_ROWS
        if limit is None or selection.count <= limit:
            return None
        line = gettext(
            "%(format)s takes at most %(limit)s reports, and %(count)s match. "
            "Narrow the filters, or use CSV."
        )
        return line % {"format": self.name, "limit": f"{limit:,}", "count": f"{selection.count:,}"}


FORMATS = {
    "csv": Format(
        "CSV",
        gettext_lazy("For R, Python and databases"),
        "text/csv; charset=utf-8",
        "text.csv_chunks",
    ),
    "xlsx": Format(
        "Excel",
        gettext_lazy("For spreadsheets"),
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        "binary.excel_chunks",
        streams=False,
        most_rows=EXCEL_ROWS,
    ),
    "gpkg": Format(
        "GeoPackage",
        gettext_lazy("For QGIS and ArcGIS"),
        "application/geopackage+sqlite3",
        "binary.geopackage_chunks",
        streams=False,
    ),
    "geojson": Format(
        "GeoJSON", gettext_lazy("For web maps"), "application/geo+json", "text.geojson_chunks"
    ),
    "zip": Format(
        "Darwin Core Archive",
        gettext_lazy("For GBIF, or another site like this one"),
        "application/zip",
        "archive.archive_chunks",
    ),
}


def format_of(file_name: str) -> Format:
    if (ending := file_name.rpartition(".")[2].lower()) not in FORMATS:
        endings = ", ".join(f".{ending} ({kind.name})" for ending, kind in FORMATS.items())
        raise InputError(f"{file_name}: its ending names no format. Use one of {endings}.")
    return FORMATS[ending]
