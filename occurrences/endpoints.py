"""What the endpoints that start a job or give a file share, here and in the apps above."""

from collections.abc import Callable
from typing import Any

from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer
from rest_framework.views import APIView

from accounts.payloads import validated
from jobs.api import JobSerializer
from jobs.models import Job

STARTS_A_JOB = {202: JobSerializer}


def accepted(job: Job) -> Response:
    return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)


def job_started(
    start: Callable[..., Job], serializer: type[BaseSerializer], request: Request, **more: Any
) -> Response:
    """Call `start` with the caller, the values that they sent, and `more`."""
    return accepted(start(user=request.user, **validated(serializer, request.data), **more))


class GivesAFile(APIView):
    # The address decides the format, so no Accept header is refused.
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)
