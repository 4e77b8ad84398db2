"""Telling a full disk or a lost database from a fault of the site's own."""

import errno
import os

import psycopg
from django.apps import apps
from django.utils.translation import gettext

# PostgreSQL passes these on only as text.
NO_ROOM = (os.strerror(errno.ENOSPC), os.strerror(errno.EDQUOT))
# GDAL does not say why.
UNWRITTEN = ("Write error at scanline", "IO error writing")
# PostgreSQL's classes of error for a broken connection and a server that is going down.
GONE = ("08", "57P")


def outage(error: BaseException | None) -> str:
    """Return the outage that led to an error, in words fit for anyone, or "" if none did."""
    _ = gettext if apps.ready else str  # a file command has no site
    causes = []
    while error and error not in causes:
        causes.append(error)
        error = error.__cause__ or error.__context__
    if any(words in str(cause) for cause in causes for words in NO_ROOM):
        return _("The server's disk is full.")
    if any(words in str(cause) for cause in causes for words in UNWRITTEN):
        return _("A map could not be written. The server's disk may be full.")
    if any(map(_is_lost_database, causes)):
        return _("The database could not be reached.")
    return ""


def _is_lost_database(error: BaseException) -> bool:
    return isinstance(error, psycopg.OperationalError) and (error.sqlstate or "08").startswith(GONE)
