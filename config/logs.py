"""Log lines that are safe to keep and to pass on: no tokens, and no places of reports."""

import logging
import re

from django.http import HttpRequest

MASKS = [
    # PostgreSQL quotes the row or the statement at fault, up to the end of its exception.
    (
        r"(?ms)^(DETAIL|CONTEXT|QUERY|LINE \d+):.*?(?=^The above exception|^During handling|\Z)",
        r"\1: [hidden]\n\n",
    ),
    (r"(?i)\b0[01][0-9a-f]{40,}", "[shape]"),
    (r"(?<![\w.])-?(\d{1,3}\.\d{3,}|\d{5,}\.\d+)(?![\w]|\.\d)", "[number]"),
    (r"\bfieldfare_[\w-]{40,}", "[token]"),
    (r"(?<=://)[^/\s@]+@", "[hidden]@"),
]


class Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for pattern, mask in MASKS:
            text = re.sub(pattern, mask, text)
        return text.rstrip()


def name_the_route(record: logging.LogRecord) -> bool:
    """Give a request's route in place of its path, which may hold a link's key or a map tile."""
    request = getattr(record, "request", None)
    if not isinstance(request, HttpRequest):
        return True
    if getattr(record, "status_code", None) == 404 or request.path == "/health/":
        return False  # the first are mostly scanners; a failing check logs its own cause
    route = f"{request.method} /{getattr(request.resolver_match, 'route', '…')}"
    if isinstance(record.args, tuple):
        record.args = tuple(route if str(part).startswith("/") else part for part in record.args)
    return True
