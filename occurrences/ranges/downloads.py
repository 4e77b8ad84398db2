"""The table of ranges, and points and polygons with the Red List's attributes for spatial data."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
import pyarrow as pa
import pyogrio
import shapely
from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.access import Viewer
from fieldfare.csv_text import csv_text
from fieldfare.errors import InputError
from fieldfare.ranges.criterion_b import CAVEAT
from fieldfare.ranges.shape import cell_polygons, range_shape
from fieldfare.ranges.table import COLUMNS
from occurrences.models import Taxon, TaxonRange
from occurrences.models.observation import SITE_SOURCE
from occurrences.ranges.records import counted_records

MOST_TAXA = 2000
EXTANT = RESIDENT = NATIVE = 1
INTRODUCED = 3
SENSITIVE = "Holds places that are not public. Do not publish."


def table_csv(ranges: QuerySet[TaxonRange], viewer: Viewer) -> bytes:
    fields = (*COLUMNS, "withheld")
    rows = ranges.order_by("taxon__name").values_list("taxon__name", *fields)
    return csv_text(pd.DataFrame(rows, columns=["taxon", *fields]).assign(note=CAVEAT)).encode()


def points_csv(ranges: QuerySet[TaxonRange], viewer: Viewer) -> bytes:
    taxa = _taxa(ranges)
    rows = counted_records(taxa, private=bool, sensitive=bool, source=str, source_id=str)
    points = _attributes(taxa, viewer).loc[rows["taxon"]].set_index(rows.index)
    imported = rows["source"] != SITE_SOURCE
    points = points.assign(
        dec_lat=rows["latitude"],
        dec_long=rows["longitude"],
        **_sensitivity(rows["private"] | rows["sensitive"]),
        event_year=rows["last_day"].dt.year.astype("Int64"),
        source=points["source"].mask(imported, rows["source"] + " " + rows["source_id"]),
        basisofrec=rows["voucher"].map({True: "PreservedSpecimen", False: "HumanObservation"}),
        catalog_no=rows["id"],
        dist_comm=rows["obscured"].map({True: "Obscured by its source.", False: ""}),
    )
    return csv_text(points).encode()


def hulls_zip(ranges: QuerySet[TaxonRange], viewer: Viewer) -> bytes:
    """Return a zipped shapefile. Where points span no area, their cells stand in for the hull."""
    taxa = _taxa(ranges)
    rows = counted_records(taxa, private=bool, sensitive=bool)
    by_taxon = rows.assign(secret=rows["private"] | rows["sensitive"]).groupby("taxon")
    shapes = [range_shape(own["longitude"], own["latitude"]) for _, own in by_taxon]
    polygons = [s.hull or shapely.union_all(cell_polygons(s.cells)) for s in shapes]
    secret = by_taxon["secret"].any()
    attributes = (
        _attributes(taxa, viewer)
        .loc[secret.index]
        .assign(
            **_sensitivity(secret),
            generalisd=0,
            dist_comm=["Convex hull." if s.hull else "Occupied 2 km cells." for s in shapes],
        )
    )
    numbers = attributes.select_dtypes("integer").columns if len(attributes) else []
    attributes = attributes.astype(str).astype(dict.fromkeys(numbers, "int32"))
    table = pa.Table.from_pandas(attributes, preserve_index=False)
    table = table.append_column("geom", pa.array([p.wkb for p in polygons], pa.binary()))
    packed = io.BytesIO()
    with TemporaryDirectory() as scratch, ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        pyogrio.write_arrow(
            table,
            Path(scratch, "hulls.shp"),
            geometry_name="geom",
            geometry_type="MultiPolygon",
            crs="EPSG:4326",
            encoding="UTF-8",
        )
        for file in sorted(Path(scratch).iterdir()):
            archive.write(file, file.name)
    return packed.getvalue()


def _taxa(ranges: QuerySet[TaxonRange]) -> dict[int, Taxon]:
    full = ranges.filter(public=False)
    if full.count() > MOST_TAXA:
        line = _("A download takes at most %s taxa. Choose a category or a name.")
        raise InputError(line % f"{MOST_TAXA:,}")
    return {stored.taxon_id: stored.taxon for stored in full}


def _attributes(taxa: dict[int, Taxon], compiler: Viewer) -> pd.DataFrame:
    """Return what a taxon's points and its polygon have in common."""
    names = [t.name.split() if t.species_key else [t.name] for t in taxa.values()]
    columns = {
        "sci_name": [" ".join(words[:2]) for words in names],
        "presence": EXTANT,
        "origin": [INTRODUCED if taxon.invasive else NATIVE for taxon in taxa.values()],
        "seasonal": RESIDENT,
        "compiler": str(compiler),
        "yrcompiled": timezone.localdate().year,
        "citation": settings.SITE_NAME,
        "spatialref": "WGS84",
        "subspecies": [words[-1] if len(words) > 2 else "" for words in names],
        **dict.fromkeys(("subpop", "island", "tax_comm"), ""),
        "source": settings.SITE_NAME,
    }
    return pd.DataFrame(columns, index=list(taxa))


def _sensitivity(secret: pd.Series) -> dict[str, pd.Series]:
    return {"data_sens": secret.astype(int), "sens_comm": secret.map({True: SENSITIVE, False: ""})}
