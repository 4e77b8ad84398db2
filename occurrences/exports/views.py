"""The page that offers the formats, and the endpoint that its links lead to."""

from itertools import chain
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext_lazy as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, permissions
from rest_framework.request import Request

from accounts.access import for_anyone
from fieldfare.errors import InputError
from occurrences.exports.formats import FORMATS, format_of
from occurrences.exports.selection import Selection, select
from occurrences.exports.services import records_stream
from occurrences.filters import ReportFilter
from occurrences.models import Observation


class OptionsForm(forms.Form):
    exact = forms.BooleanField(
        label=_("Give the exact places of the obscured reports that I may see"), required=False
    )
    open_only = forms.BooleanField(label=_("Only reports with an open licence"), required=False)


def _selection(request: HttpRequest | Request) -> Selection:
    options = OptionsForm(request.GET)
    options.full_clean()
    return select(request.user, request.GET, **options.cleaned_data)


@for_anyone
def export(request: HttpRequest) -> HttpResponse:
    filters = {
        name: value for name in ReportFilter.base_filters if (value := request.GET.get(name))
    }
    context: dict[str, Any] = {"form": OptionsForm(request.GET), "filters": filters}
    try:
        selection = _selection(request)
    except InputError as error:
        context["problem"] = error
    else:
        offers = [(ending, kind, kind.refusal(selection)) for ending, kind in FORMATS.items()]
        context |= {"selection": selection, "offers": offers}
    return render(request, "occurrences/export.html", context)


class ExportView(generics.GenericAPIView):
    permission_classes = [permissions.AllowAny]
    queryset = Observation.objects.none()
    filterset_class = ReportFilter
    pagination_class = None

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """The ending decides the format, so no Accept header is refused."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        filters=True,
        parameters=[
            OpenApiParameter("ending", str, "path", enum=list(FORMATS)),
            *(OpenApiParameter(name, bool) for name in OptionsForm.base_fields),
        ],
        responses={(200, kind.media_type): OpenApiTypes.BINARY for kind in FORMATS.values()},
    )
    def get(self, request: Request, ending: str) -> StreamingHttpResponse:
        """The filtered reports as one file. `X-Left-Out` counts those with no open licence."""
        kind, selection = format_of(f"reports.{ending}"), _selection(request)
        chunks = records_stream(selection, kind)
        # Taken now, so that a failure to make the file is an error and not an empty download.
        reply = StreamingHttpResponse(chain([next(chunks)], chunks), content_type=kind.media_type)
        reply["Content-Disposition"] = f'attachment; filename="reports.{ending}"'
        reply["X-Left-Out"] = selection.left_out["no_open_licence"]
        add_never_cache_headers(reply)
        return reply
