"""Read numbers in any locale's spelling, and angles in degrees, minutes and seconds."""

import math
import re
from collections.abc import Callable, Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fieldfare.records.column import Column, Floats, Mask
from fieldfare.records.typed import Degrees

_PLAIN = r"^-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
# "1,234" is a thousand and more, or one and a bit, depending on who wrote it.
_AMBIGUOUS = r"^-?[1-9]\d{0,2}[.,]\d{3}$"
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,' ’])\d{3}(?:\1\d{3})*(?!\1)(?:[.,](\d+))?")
_PART = r"(\d+(?:[.,]\d+)?)"
_ANGLE = re.compile(
    rf"(-?)\s*{_PART}(?:[°º˚d:\s]+(?:{_PART}(?:['\u2032’m:\s]+(?:{_PART}[\"″”'\u2032’\s]*)?)?)?)?"
)


def decimal_mark(*columns: Column) -> str:
    """Return the mark that the columns' unambiguous values show, and otherwise a point."""
    shows_comma = r"^-?[\d. ]*\d,(\d{1,2}|\d{4,})$|^-?(0|\d{4,}),\d+$|^-?\d{1,3}(\.\d{3}){2,}$"
    return "," if any(column.matches(shows_comma).any() for column in columns) else "."


def read_numbers(column: Column, mark: str, units: Mapping[str, float] | None = None) -> Floats:
    """Return NaN for what is no number. `units` holds the factor of each allowed suffix."""
    if isinstance(column, Degrees):
        return column.numbers
    return _read(column, lambda text: _quantity(text, mark, units or {}), careful=_AMBIGUOUS)


def read_test(column: Column, mark: str, test: Callable[[Floats], Mask]) -> Mask:
    """Say which rows' numbers pass a test, without making a number for each row."""
    each_once = Column(column.values, np.arange(len(column.values)))
    return column.by_row(test(read_numbers(each_once, mark)))


def read_degrees(column: Column, hemispheres: str) -> Floats:
    """`hemispheres` is "NS" or "EW". In an angle, a comma is always a decimal mark."""
    if isinstance(column, Degrees):
        return column.numbers
    column = Column(pc.replace_substring(column.values, ",", "."), column.codes)
    return _read(column, lambda text: _angle(text, hemispheres))


def _read(column: Column, parser: Callable[[str], float], careful: str | None = None) -> Floats:
    """Cast plain numbers all at once, and leave only the other values to `parser`."""
    plain = pc.match_substring_regex(column.values, _PLAIN)
    if careful:
        plain = pc.and_not(plain, pc.match_substring_regex(column.values, careful))
    numbers = pc.if_else(plain, column.values, "nan").cast(pa.float64()).to_numpy().copy()
    others = pc.invert(plain)
    numbers[others.to_numpy(zero_copy_only=False)] = [
        parser(_tidy(text)) for text in column.values.filter(others).to_pylist()
    ]
    numbers[np.isinf(numbers)] = np.nan
    return column.by_row(numbers)


def _tidy(text: str) -> str:
    return " ".join(re.sub("[−–]", "-", text).strip(' "').lstrip("'+").split())


def _quantity(text: str, mark: str, units: Mapping[str, float]) -> float:
    parts = re.fullmatch(r"[±~<>]? ?(.*\d) ?([a-z][a-z ²2]*)?\.?", text.lower())
    if not parts or (parts[2] and parts[2] not in units):
        return math.nan
    number, factor = parts[1], units.get(parts[2], 1)
    grouped = _GROUPED.fullmatch(number)
    if grouped and not (re.match(_AMBIGUOUS, number) and grouped[1] == mark):
        number = number.replace(grouped[1], "")
    number = number.replace(",", ".")
    return float(number) * factor if re.match(_PLAIN, number) else math.nan


def _angle(text: str, hemispheres: str) -> float:
    # A small "s" after minutes marked "m" means seconds, not south.
    text = re.sub(r"(m\s*[\d.]+)s", r"\1", text).upper()
    letters = re.findall(f"^[{hemispheres}]|[{hemispheres}]$", text)
    parts = _ANGLE.fullmatch(text.strip(hemispheres + " ").lower())
    if not parts or len(letters) > 1:
        return math.nan
    sign, *written = (part for part in parts.groups() if part is not None)
    degrees, *fractions = map(float, written)
    if any("." in part for part in written[:-1]) or any(part >= 60 for part in fractions):
        return math.nan
    if sign and letters == [hemispheres[0]]:
        return math.nan
    size = degrees + sum(part / 60**place for place, part in enumerate(fractions, 1))
    return -size if sign or letters == [hemispheres[1]] else size
