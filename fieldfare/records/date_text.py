"""Read one written date as the first and last day that it can mean."""

import calendar
import re
import unicodedata
from contextlib import suppress
from datetime import date, timedelta

# None is an open end.
Span = tuple[date | None, date | None]

_UNKNOWN = frozenset({"", "unknown", "none", "undated", "no date", "nd", "n.d.", "s.d.", "?"})
_EARLIEST_YEAR = 1500
_SPREADSHEET_EPOCH = date(1899, 12, 30)

# English, French, German, Spanish and Dutch, and the Roman numerals of specimen labels.
_MONTH_NAMES = (
    "january janvier januar enero januari i",
    "february fevrier februar febrero februari ii",
    "march mars marz marzo maart mrt mrz iii",
    "april avril abril iv",
    "may mai mayo mei v",
    "june juin juni junio vi",
    "july juillet juli julio vii",
    "august aout agosto augustus viii",
    "september septembre septiembre ix",
    "october octobre oktober octubre x",
    "november novembre noviembre xi",
    "december decembre dezember diciembre xii",
)
_MONTHS = {
    spelling: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for spelling in (name, name[:3], name[:4])
    if spelling == name or spelling not in ("jui", "vii")
}
_FILLER = re.compile(r"\b((mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?|of|de|at)\b")
_ISO_DAY = re.compile(r"(19|20)\d\d-\d\d-\d\d")
_ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th|er)\b")


def read_span(text: str, order: str) -> Span | None:
    """Return None for what is no date. `order` matters only where the text leaves it open."""
    if _ISO_DAY.fullmatch(text):
        with suppress(ValueError):
            return (day := date.fromisoformat(text)), day
    text = text.replace("–", " - ").replace("年", "-").replace("月", "-").lower()
    if text.strip() in _UNKNOWN:
        return None, None
    text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    text = _ORDINAL.sub("", _FILLER.sub(" ", text)).strip(" ,'\"")
    if open_ended := re.fullmatch(r"(before|after) (.+)", text):
        period = _period(open_ended[2], order)
        return period and ((None, period[1]) if open_ended[1] == "before" else (period[0], None))
    if re.fullmatch(r"\d{4}-\d\d/\d\d", text):
        return _range(text, order)
    return _period(text, order) or _range(text, order)


def _range(text: str, order: str) -> Span | None:
    for separator in (" to ", " - ", "/", "-"):
        if text.count(separator) != 1:
            continue
        first, last = (part.strip() for part in text.split(separator))
        if re.fullmatch(r"\d{4}(-\d\d){1,2}", first) and re.fullmatch(r"\d\d(-\d\d)?", last):
            last = first[: -len(last)] + last  # ISO 8601 lets the end omit what it shares
        start, end = _period(first, order), _period(last, order)
        if start and end and start[0] <= end[1]:
            return start[0], end[1]
    return None


def _period(text: str, order: str) -> tuple[date, date] | None:
    if number := re.fullmatch(r"(\d{4,8})\.0+|(\d{5})[.,]\d+", text):
        text = number[1] or number[2]
    if re.fullmatch(r"\d{5}", text):
        day = _SPREADSHEET_EPOCH + timedelta(days=int(text))
        return day, day
    if re.fullmatch(r"(1[5-9]|20)\d{6}", text):
        text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    parts = _year_month_day(re.findall(r"\d+|[a-z]+|[^\s,./-]", text), order)
    if not parts or not all(part.isdigit() and len(part) <= 4 for part in parts):
        return None
    if len(parts[0]) not in (2, 4):
        return None
    year, *rest = map(int, parts)
    if len(parts[0]) == 2:
        year += 2000 if year + 2000 <= date.today().year else 1900
    else:
        while rest and rest[-1] == 0:  # databases write an unknown month or day as 00
            rest.pop()
    try:
        return _days_of(year, *rest) if year >= _EARLIEST_YEAR else None
    except ValueError:
        return None


def _days_of(year: int, month: int | None = None, day: int | None = None) -> tuple[date, date]:
    if month is None:
        return date(year, 1, 1), date(year, 12, 31)
    if day is None:
        return date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1])
    return date(year, month, day), date(year, month, day)


def _year_month_day(tokens: list[str], order: str) -> list[str] | None:
    """Put the parts in that order. A year or a month has fewer than three."""
    if not 1 <= len(tokens) <= 3:
        return None
    named = [token for token in tokens if token in _MONTHS]
    year_first = len(tokens[0]) == 4 and tokens[0].isdigit()
    if named:
        numbers = [token for token in tokens if token != named[0]]
        if not numbers or (len(numbers) == 1 and len(numbers[0]) != 4):
            return None
        year, *day = numbers if year_first else reversed(numbers)
        return [year, str(_MONTHS[named[0]]), *day]
    if year_first:
        return tokens
    if len(tokens) < 3:
        return tokens[::-1] if len(tokens[-1]) == 4 else None
    return [tokens[order.index(part)] for part in "ymd"]
