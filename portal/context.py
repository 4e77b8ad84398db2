from typing import Any

from django.conf import settings
from django.http import HttpRequest


def site(request: HttpRequest) -> dict[str, Any]:
    return {
        "site_name": settings.SITE_NAME,
        "simulated": settings.SIMULATED,
        "sends_mail": settings.SENDS_MAIL,
    }
