"""What every API endpoint shares: paging, and how refusals are worded."""

from typing import Any

from django.core.exceptions import ValidationError as ModelValidationError
from rest_framework.exceptions import ValidationError
from rest_framework.pagination import CursorPagination
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.views import exception_handler

from fieldfare.errors import FieldfareError


class NewestFirst(CursorPagination):
    ordering = "-id"
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


def error_reply(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, FieldfareError):
        error = ValidationError({"detail": str(error)})
    elif isinstance(error, ModelValidationError):
        error = ValidationError(as_serializer_error(error))
    return exception_handler(error, context)
