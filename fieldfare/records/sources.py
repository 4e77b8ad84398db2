"""The sources of records. Each is a mapping from our fields to its headers."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    key: str
    # Each field's possible headers, as header keys with the best first, separated by spaces.
    fields: Mapping[str, str]
    # A file is from this source when it has a header from every one of these groups.
    signature: tuple[str, ...] = ()
    # The shape of the service's record identifiers. Other sources have none.
    id_pattern: str | None = None
    date_order: str | None = None
    # Its tab-separated files use the quote mark as ordinary text.
    unquoted: bool = False
    placeholder_accuracies: tuple[int, ...] = ()


def header_key(header: str) -> str:
    """Reduce a header to lower-case letters and digits, without a term's namespace."""
    term = re.sub(r"^(https?://\S+/|dwc:|dcterms:)", "", header.strip(), flags=re.IGNORECASE)
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", term).casefold()))


_ANY_TABLE = {
    "taxon": "scientificname sciname taxon taxonname latinname speciesname species binomial "
    "scientific latin acceptedname taxa tax spid speciescode sp spp organism",
    "common_name": "commonname vernacularname comname englishname common",
    "longitude": "decimallongitude longitude lon long lng longitudedd londd longdd ddlon ddlong "
    "declong declon decimallon x pointx xcoord xcoordinate coordx easting eastings utme "
    "utmeasting utmx east verbatimlongitude",
    "latitude": "decimallatitude latitude lat latitudedd latdd ddlat declat decimallat y pointy "
    "ycoord ycoordinate coordy northing northings utmn utmnorthing utmy north verbatimlatitude",
    "date": "eventdate date observedon observationdate dateobserved obsdate dateobs observed "
    "dateofobservation surveydate sampledate samplingdate collectiondate datecollected "
    "recorddate sightingdate dateseen datefound visitdate firstday datefrom startdate datetime "
    "observedat timestamp fecha",
    "finding": "finding",
    "harm": "harm",
}

_OWN_TABLE = _ANY_TABLE | {
    "id": "occurrenceid uuid guid globalid",
    "own_id": "recordid observationid obsid reportid sightingid id recordnumber recordno objectid",
    "genus": "genus",
    "epithet": "specificepithet epithet",
    "coordinates": "coordinates coords latlon latlong latlng latitudelongitude gps wkt geometry "
    "geom verbatimcoordinates",
    "grid_reference": "gridreference gridref osgridref osgridreference osgr ngr mapref",
    "datum": "geodeticdatum datum crs srs epsg",
    "accuracy": "coordinateuncertaintyinmeters accuracym accuracy uncertaintym uncertainty "
    "coordinateuncertainty positionalaccuracy gpsaccuracy horizontalaccuracy coordacc",
    # In an eBird member's download of their own checklists.
    "distance_km": "distancetraveledkm",
    "last_date": "lastday dateto enddate",
    "year": "year yr",
    "month": "month",
    "day": "day",
    "verification": "identificationverificationstatus verification verificationstatus verified "
    "reviewstatus validated validationstatus confirmed approved qualitygrade",
    "status": "status recordstatus",
    "presence": "occurrencestatus presence present presenceabsence presabs pa occ occurrence "
    "detected found",
    "count": "individualcount count numberofindividuals individuals quantity",
    "abundance": "abundance organismquantity cover",
    "infested_area": "infestedaream2 infestedarea",
    "infested_acres": "infestacre infestedacres",
    "wild": "wild",
    "captive": "captivecultivated captive cultivated planted",
    "establishment": "degreeofestablishment",
    "introduction": "establishmentmeans",
    "basis": "basisofrecord",
    "voucher": "voucher vouchered",
    "obscured": "obscured coordinatesobscured",
    "private": "private sensitive",
    "generalised": "datageneralizations",
    "withheld": "informationwithheld",
    "observer": "recordedby observer observers observername recorder reporter reportedby "
    "collector surveyor",
    "licence": "license licence",
    "locality": "locality location place sitename site placename",
    "notes": "occurrenceremarks notes note comments comment remarks description",
}

_SOFTWARE_DEFAULTS = (301, 999, 3036, 9999)

TABLE = Source("table", _OWN_TABLE | {"taxon_group": "taxongroup group"})

DARWIN_CORE = Source(
    "darwin_core",
    _OWN_TABLE,
    signature=("occurrenceid decimallatitude basisofrecord",),
    placeholder_accuracies=_SOFTWARE_DEFAULTS,
)

# This program's own exports, in which every accuracy is a real one.
EXPORT = Source(
    "darwin_core",
    {**TABLE.fields, "report_key": "reportkey", "apostrophes": "apostrophesadded"},
    signature=("reportkey", "occurrenceid"),
)

GBIF = Source(
    "gbif",
    _OWN_TABLE
    | {
        "id": "gbifid",
        "own_id": "",
        # GBIF has already moved every point to WGS84.
        "datum": "",
        "accepted_species": "species",
        "infraspecific_epithet": "infraspecificepithet",
        "dataset": "datasetkey",
        "catalogue_number": "catalognumber",
        "origin": "occurrenceid",
    },
    signature=("gbifid",),
    id_pattern=r"\d+",
    unquoted=True,
    placeholder_accuracies=_SOFTWARE_DEFAULTS,
)

EDDMAPS = Source(
    "eddmaps",
    _ANY_TABLE
    | {
        "id": "objectid",
        "date": "obsdate observationdate",
        "datum": "datum",
        "accuracy": "coordacc coordinateuncertainty",
        "verification": "verified reviewed",
        "credibility": "idcred identificationcredibility",
        "finding": "finding status",
        "presence": "occstatus",
        "review_method": "verifymthd verificationmethod",
        "abundance": "abundance density",
        "infested_acres": "infestacre",
        "observer": "reporter",
        "locality": "location",
        "notes": "comments",
    },
    signature=(
        "sciname scientificname",
        "obsdate observationdate",
        "occstatus idcred identificationcredibility recowner recsrctyp infestacre coordacc "
        "verifymthd",
    ),
    id_pattern=r"\d+",
    date_order="mdy",
)

INATURALIST = Source(
    "inaturalist",
    _ANY_TABLE
    | {
        "id": "id",
        "date": "observedon timeobservedat",
        "accuracy": "positionalaccuracy",
        "public_accuracy": "publicpositionalaccuracy",
        "private_longitude": "privatelongitude",
        "private_latitude": "privatelatitude",
        "obscured": "coordinatesobscured",
        "geoprivacy": "geoprivacy",
        "taxon_geoprivacy": "taxongeoprivacy",
        "verification": "qualitygrade",
        "captive": "captivecultivated",
        "observer": "userlogin username",
        "licence": "license",
        "locality": "placeguess",
        "notes": "description",
    },
    signature=(
        "observedon observedonstring timeobservedat",
        "qualitygrade captivecultivated iconictaxonname coordinatesobscured placeguess userlogin",
    ),
    id_pattern=r"\d+",
)

IRECORD = Source(
    "irecord",
    _ANY_TABLE
    | {
        "id": "id",
        "origin": "externalkey",
        "grid_reference": "outputmapref originalmapref",
        "date": "datefrom dateinterpreted",
        "last_date": "dateto",
        "accuracy": "precision",
        "verification": "verificationstatus1",
        "absence": "zeroabundance",
        "private": "sensitive",
        "sensitive_place": "sensitiveoutputmapref",
        "abundance": "countofsexorstage",
        "observer": "recorder",
        "licence": "licence",
        "locality": "sitename",
        "notes": "comment",
    },
    signature=("recordkey taxonversionkey", "verificationstatus1 outputmapref dateinterpreted"),
    id_pattern=r"\d+",
    date_order="dmy",
)

EBIRD = Source(
    "ebird",
    _ANY_TABLE
    | {
        "id": "globaluniqueidentifier",
        "verification": "approved",
        "count": "observationcount",
        "exotic_code": "exoticcode",
        "distance_km": "effortdistancekm",
        "shared_checklist": "groupidentifier",
        "observer": "observerid",
        "locality": "locality",
        "notes": "speciescomments",
    },
    signature=("globaluniqueidentifier", "observationcount samplingeventidentifier approved"),
    id_pattern=r"URN:\S+",
    unquoted=True,
)

# The most particular comes first, and a plain table takes whatever is left.
SOURCES = (GBIF, EBIRD, IRECORD, EDDMAPS, INATURALIST, EXPORT, DARWIN_CORE, TABLE)
FIELDS = frozenset(field for source in SOURCES for field in source.fields)


def recognise_source(headers: Iterable[str]) -> Source:
    keys = {header_key(header) for header in headers}
    return next(
        source
        for source in SOURCES
        if all(keys.intersection(group.split()) for group in source.signature)
    )
