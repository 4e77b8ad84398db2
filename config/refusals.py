"""Plain answers to a request that is too large, or that meets an outage. None uses the database."""

import sys
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from jobs.outages import outage


def limit_size(
    respond: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Refuse a request by its stated length, before any of it is read."""

    def middleware(request: HttpRequest) -> HttpResponse:
        stated = request.headers.get("Content-Length", "")
        length = float(stated) if stated.isdecimal() else 0
        if length > settings.MOST_UPLOAD_BYTES:
            reason = _("An upload can be up to 2 GB. Zip it, split it, or use the command line.")
            return _refusal(request, _("That is too large"), reason, 413)
        has_files = request.content_type == "multipart/form-data"
        if length > settings.DATA_UPLOAD_MAX_MEMORY_SIZE and not has_files:
            return bad_request(request, RequestDataTooBig())
        return respond(request)

    return middleware


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    limits: dict[type[Exception], tuple[str, Any]] = {
        RequestDataTooBig: (
            _("%s MB besides files"),
            settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 10**6,
        ),
        TooManyFilesSent: (_("%s files"), settings.DATA_UPLOAD_MAX_NUMBER_FILES),
        TooManyFieldsSent: (_("%s fields"), settings.DATA_UPLOAD_MAX_NUMBER_FIELDS),
    }
    if limit := limits.get(type(exception)):
        reason = _("One request can hold up to %s.") % (limit[0] % f"{limit[1]:,}")
        return _refusal(request, _("That is too large"), reason, 413)
    reason = _("Check the address, and try again.")
    return _refusal(request, _("The request could not be read"), reason, 400)


def server_error(request: HttpRequest) -> HttpResponse:
    if found := outage(sys.exception()):
        reason = _("%s Please try again in a few minutes.") % found
        response = _refusal(request, _("The site cannot do that just now"), reason, 503)
        response["Retry-After"] = "60"
        return response
    reason = _("The fault is ours, and is in the site's log. Please try again in a moment.")
    return _refusal(request, _("Something went wrong"), reason, 500)


def _refusal(request: HttpRequest, title: str, reason: str, status: int) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": reason}, status=status)
    page = render_to_string("refusal.html", {"title": title, "reason": reason})
    return HttpResponse(page, status=status)
