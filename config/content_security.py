"""The content security policy: a browser runs only the site's own script files."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]


def policy() -> str:
    tiles = urlsplit(settings.BASEMAP_URL)
    # Leaflet puts a subdomain in place of {s}. A policy allows a wildcard only as a whole label.
    first_label, _, domain = tiles.netloc.partition(".")
    host = f"*.{domain}" if "{s}" in first_label else tiles.netloc
    basemap = f"{tiles.scheme}://{host}" if tiles.scheme else host
    sources = {
        "default-src": "'self'",
        "script-src": "'self'",
        # Accuracy reports and charts are single files that carry their own styles.
        "style-src": "'self' 'unsafe-inline'",
        "img-src": f"'self' blob: data: {basemap}",
        "connect-src": f"'self' blob: {basemap}",
        "worker-src": "'self'",
        "manifest-src": "'self'",
        "object-src": "'none'",
        "base-uri": "'none'",
        "form-action": "'self'",
        "frame-ancestors": "'none'",
    }
    return "; ".join(f"{name} {allowed}".strip() for name, allowed in sources.items())


def add_policy(get_response: Handler) -> Handler:
    header = policy()

    def respond(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", header)
        return response

    return respond
