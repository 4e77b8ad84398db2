"""How numbers and dates read on every page."""

from django import template
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from occurrences.models import Observation

register = template.Library()
NO_VALUE = "–"


@register.filter
def percent(share: float | None, decimals: int = 0) -> str:
    return NO_VALUE if share is None else f"{share:.{decimals}%}"


@register.filter
def figure(number: float | None, decimals: int = 2) -> str:
    return NO_VALUE if number in (None, "") else f"{number:,.{decimals}f}"


@register.filter
def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


@register.filter
def observed(report: Observation) -> str:
    """Return the day of a report, or the span of days in which it may have been made."""
    days = dict.fromkeys(day for day in (report.first_day, report.last_day) if day)
    return " – ".join(date_format(day, "j M Y") for day in days) or _("Date unknown")
