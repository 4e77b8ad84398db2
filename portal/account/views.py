from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.permissions import IsVolunteer
from portal.account.download import archive


class DownloadView(APIView):
    """All that the site holds about you, with your reports and photos, as a zip file."""

    permission_classes = [IsVolunteer]

    @extend_schema(responses={(200, "application/zip"): bytes})
    def get(self, request: Request) -> StreamingHttpResponse:
        headers = {
            "Content-Disposition": 'attachment; filename="my-data.zip"',
            "Cache-Control": "no-store",
        }
        return StreamingHttpResponse(archive(request.user), "application/zip", headers=headers)
