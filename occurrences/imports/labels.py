"""What the pages call the reader's sources, fields and reasons."""

from django.utils.translation import gettext_lazy as _

SOURCES = {
    "table": _("A table of your own"),
    "darwin_core": _("Darwin Core"),
    "gbif": "GBIF",
    "inaturalist": "iNaturalist",
    "eddmaps": "EDDMapS",
    "irecord": "iRecord",
    "ebird": "eBird",
}
ESSENTIAL_FIELDS = ("taxon", "longitude", "latitude", "date")
FIELDS = {
    "taxon": _("Species"),
    "longitude": _("Longitude or easting"),
    "latitude": _("Latitude or northing"),
    "date": _("Date"),
    "common_name": _("Common name"),
    "coordinates": _("Both coordinates"),
    "grid_reference": _("Grid reference"),
    "datum": _("Datum"),
    "accuracy": _("Accuracy"),
    "last_date": _("End date"),
    "year": _("Year"),
    "month": _("Month"),
    "day": _("Day"),
    "verification": _("Verified"),
    "presence": _("Present or absent"),
    "finding": _("Found or treated"),
    "count": _("Count"),
    "abundance": _("Abundance"),
    "infested_area": _("Infested area"),
    "captive": _("Planted or captive"),
    "harm": _("Harm"),
    "voucher": _("Voucher"),
    "obscured": _("Point is obscured"),
    "private": _("Point is private"),
    "observer": _("Observer"),
    "licence": _("Licence"),
    "locality": _("Place name"),
    "notes": _("Notes"),
    "own_id": _("Your record number"),
}
REASONS = {
    "too_many_cells": _("More cells than the header"),
    "no_taxon": _("No species"),
    "no_coordinates": _("No coordinates"),
    "unreadable_coordinates": _("Unreadable coordinates"),
    "impossible_coordinates": _("Impossible coordinates"),
    "unknown_datum": _("Unknown datum"),
    "unreadable_date": _("Unreadable date"),
    "future_date": _("Date in the future"),
    "unreadable_finding": _("Neither found nor not found"),
    "unreadable_id": _("Damaged identifier"),
    "repeated_id": _("Repeated identifier"),
    "shared_checklist": _("Copy from a shared checklist"),
}


def field_label(field: str) -> str:
    return str(FIELDS.get(field) or field.replace("_", " ").capitalize())


def reason_label(reason: str) -> str:
    return str(REASONS.get(reason, reason))
