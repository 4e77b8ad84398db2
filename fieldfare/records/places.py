"""Give each row its point, its accuracy, and whether the point is false or secret."""

import re
from dataclasses import dataclass

import numpy as np

from fieldfare.errors import InputError
from fieldfare.records.column import Column, Floats, Mask
from fieldfare.records.identity import is_inaturalist_dataset
from fieldfare.records.numbers import decimal_mark, read_degrees, read_numbers
from fieldfare.records.place_text import fill_from_single_cells
from fieldfare.records.projection import WGS84, datum_code, is_projected, to_wgs84
from fieldfare.records.sheet import Sheet
from fieldfare.records.vocabulary import says_something, says_yes

_METRES = {"m": 1, "meters": 1, "metres": 1, "km": 1000, "ft": 0.3048, "feet": 0.3048}
_HIDDEN = "^(obscured|private)$"
_ABOUT_PLACE = "coordinat|locat|localit|obscur|position|place|georef|point|latitude"
# No slip of the pen makes so many degrees.
_SURELY_METRES = 1000
_LEAST_OBSCURED_M = 22_000


@dataclass(frozen=True)
class Places:
    longitude: Floats
    latitude: Floats
    # As the file has them. Unlike the results of a datum shift, these are the same everywhere.
    x: Floats
    y: Floats
    accuracy_m: Floats
    obscured: Mask
    private: Mask
    # The coordinates show best how the file writes its numbers.
    decimal_mark: str


def read_places(sheet: Sheet, crs: str | None) -> Places:
    revealed = sheet["private_longitude"].filled() & sheet["private_latitude"].filled()
    for field in ("longitude", "latitude"):
        sheet[field] = sheet[field].put(revealed, sheet[f"private_{field}"])
    fill_from_single_cells(sheet)
    mark = decimal_mark(sheet["longitude"], sheet["latitude"])
    x, y, longitude, latitude = _read_points(sheet, crs, mark)
    if (np.abs(y[sheet["latitude"].matches(",")]) <= 90).any():
        mark = ","

    obscured = ~revealed & (
        says_yes(sheet["obscured"])
        | sheet["geoprivacy"].matches(_HIDDEN)
        | sheet["taxon_geoprivacy"].matches(_HIDDEN)
        | says_something(sheet["generalised"])
        | sheet["withheld"].matches(_ABOUT_PLACE)
    )
    private = revealed | says_something(sheet["private"]) | sheet["sensitive_place"].filled()
    accuracy = _read_accuracy(sheet, mark, revealed, obscured)
    # GBIF's simple download shows that iNaturalist has obscured a point only by its uncertainty.
    obscured |= is_inaturalist_dataset(sheet) & (accuracy >= _LEAST_OBSCURED_M)
    return Places(longitude, latitude, x, y, accuracy, obscured, private, mark)


def _read_points(sheet: Sheet, crs: str | None, mark: str) -> tuple[Floats, Floats, Floats, Floats]:
    for field in ("longitude", "latitude"):
        sheet.skip_value(~sheet[field].filled(), "no_coordinates", field, "is empty")
    x, y = read_degrees(sheet["longitude"], "EW"), read_degrees(sheet["latitude"], "NS")
    systems = _systems(sheet, _default_system(sheet, crs, x, y))
    projected = systems.parse(is_projected, bool)
    if projected.any():
        x = np.where(projected, read_numbers(sheet["longitude"], mark, {"m": 1}), x)
        y = np.where(projected, read_numbers(sheet["latitude"], mark, {"m": 1}), y)
    _refuse_unexplained_metres(sheet, x, y, ~projected)

    axes = (("longitude", x, 180), ("latitude", y, 90))
    for field, values, limit in axes:
        sheet.skip_value(np.isnan(values), "unreadable_coordinates", field, f"is not a {field}")
        beyond = ~projected & _beyond(values, limit)
        sheet.skip_value(beyond, "impossible_coordinates", field, f"is beyond {limit} degrees")

    if systems.distinct() == [WGS84]:
        return x, y, x, y
    longitude, latitude = x.copy(), y.copy()
    for system in systems.distinct():
        rows = systems.equals(system) & sheet.usable
        longitude[rows], latitude[rows] = to_wgs84(x[rows], y[rows], system)
    outside = ~((np.abs(longitude) <= 180) & (np.abs(latitude) <= 90))
    sheet.skip_value(outside, "impossible_coordinates", "longitude", "is outside its projection")
    return x, y, longitude, latitude


def _beyond(values: Floats, limit: float) -> Mask:
    return (values > limit) | (values < -limit)


def _default_system(sheet: Sheet, crs: str | None, x: Floats, y: Floats) -> str:
    if not crs:
        return WGS84
    # A column of latitudes that fit the globe says what it is, whatever --crs was meant for.
    named_degrees = "lat" in sheet.header("latitude").lower()
    written = sheet["longitude"].filled() & sheet["latitude"].filled()
    fitting = (np.abs(x) <= 180) & (np.abs(y) <= 90)
    in_degrees = named_degrees and fitting.sum() > written.sum() / 2
    return WGS84 if is_projected(crs) and in_degrees else crs


def _systems(sheet: Sheet, default: str) -> Column:
    def system(text: str) -> str:
        code = datum_code(text) or default
        # Beside eastings and northings, "NAD83" is only the datum of the projection in --crs.
        return default if is_projected(default) and not is_projected(code) else code

    datums = sheet["datum"].compact()
    if default == WGS84:
        unknown = datums.parse(lambda text: datum_code(text) is None, bool)
        sheet.skip_value(unknown, "unknown_datum", "datum", "is not a known datum or EPSG code")
    return datums.convert(system).compact()


def _refuse_unexplained_metres(sheet: Sheet, x: Floats, y: Floats, in_degrees: Mask) -> None:
    grouped = r"^-?\d{1,3}([., ]\d{3}){2,}|^-?\d{1,3}[., ]\d{3}[.,]\d+$"
    large = in_degrees & (_beyond(x, _SURELY_METRES) | _beyond(y, _SURELY_METRES))
    if (in_degrees & (np.isnan(x) | np.isnan(y))).any():
        large |= sheet["longitude"].matches(grouped) | sheet["latitude"].matches(grouped)
    if large.any() and large.sum() > sheet["longitude"].filled().sum() / 2:
        row = int(large.argmax())
        raise InputError(
            f"columns '{sheet.header('longitude')}' and '{sheet.header('latitude')}' are not in "
            f"degrees (row {sheet.row_numbers[row]} has {sheet['longitude'][row]} and "
            f"{sheet['latitude'][row]}). Name their coordinate system with --crs, "
            "such as --crs EPSG:26912."
        )


def _read_accuracy(sheet: Sheet, mark: str, revealed: Mask, obscured: Mask) -> Floats:
    if not any(sheet[f].filled().any() for f in ("accuracy", "public_accuracy", "distance_km")):
        return np.broadcast_to(np.nan, len(sheet))
    accuracy = read_numbers(sheet["accuracy"], mark, _METRES)
    if unit := re.search(r"[ _(\[](ft|feet|km)\b", sheet.header("accuracy").lower()):
        accuracy *= np.where(sheet["accuracy"].matches(r"\d$"), _METRES[unit[1]], 1)
    accuracy[np.isin(accuracy, sheet.source.placeholder_accuracies)] = np.nan
    if "public_accuracy" in sheet.source.fields:
        # iNaturalist's plain accuracy belongs to the true point, not to an obscured one.
        public = read_numbers(sheet["public_accuracy"], mark)
        accuracy = np.where(obscured | (~revealed & ~np.isnan(public)), public, accuracy)
    # A bird on a travelling count was seen anywhere along the route.
    accuracy = np.fmax(accuracy, read_numbers(sheet["distance_km"], mark) * 1000)
    return np.where(accuracy > 0, accuracy, np.nan)
