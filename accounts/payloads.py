"""Reading what a caller sends to the API."""

from typing import Any

from rest_framework.serializers import BaseSerializer


def validated(
    serializer: type[BaseSerializer], data: Any, *, partial: bool = False
) -> dict[str, Any]:
    """Return the checked values, or raise the error that becomes a 400."""
    given = serializer(data=data, partial=partial)
    given.is_valid(raise_exception=True)
    return given.validated_data
