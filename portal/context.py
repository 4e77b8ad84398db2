from typing import Any

from django.conf import settings
from django.http import HttpRequest

from portal.site.logo import ICON_SIDES, icon_url, logo_url


def site(request: HttpRequest) -> dict[str, Any]:
    return {
        "site_name": settings.SITE_NAME,
        "site_logo": logo_url(),
        "site_icon": icon_url(ICON_SIDES[0]),
        "simulated": settings.SIMULATED,
        "sends_mail": settings.SENDS_MAIL,
    }
