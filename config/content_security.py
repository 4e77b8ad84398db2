"""The content security policy: a browser takes only the site's own script and style files."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponseBase
from django.utils.csp import CSP

Handler = Callable[[HttpRequest], HttpResponseBase]
CHART_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def page_policy(basemap_url: str) -> dict[str, list[str]]:
    tiles = urlsplit(basemap_url)
    # Leaflet puts a subdomain in place of {s}. A policy allows a wildcard only as a whole label.
    first_label, _, domain = tiles.netloc.partition(".")
    host = f"*.{domain}" if "{s}" in first_label else tiles.netloc
    basemap = [f"{tiles.scheme}://{host}" if tiles.scheme else host] if host else []
    return {
        "default-src": [CSP.SELF],
        "img-src": [CSP.SELF, "blob:", "data:", *basemap],
        "connect-src": [CSP.SELF, "blob:", *basemap],
        "object-src": [CSP.NONE],
        "base-uri": [CSP.NONE],
        "form-action": [CSP.SELF],
        "frame-ancestors": [CSP.NONE],
    }


def let_charts_keep_their_styles(get_response: Handler) -> Handler:
    """Give an SVG file a policy of its own: it carries its styles, and needs nothing else."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if response.get("Content-Type", "").startswith("image/svg+xml"):
            response[str(CSP.HEADER_ENFORCE)] = CHART_POLICY
        return response

    return respond
