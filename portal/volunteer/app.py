"""What makes the site an app that works with no signal. Nothing that a phone keeps is private."""

import json
import re

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import conditional_page

from accounts.access import for_anyone
from occurrences.forms.report import ReportForm
from occurrences.models import Taxon
from occurrences.models.taxon import Synonym
from occurrences.views.reports import form_page
from portal.site.logo import ICON_SIDES, icon_url, logo_url


@for_anyone
def manifest(request: HttpRequest) -> JsonResponse:
    icons = [
        {
            "src": icon_url(side),
            "sizes": f"{side}x{side}",
            "type": "image/png",
            "purpose": "any" if settings.SITE_LOGO else "any maskable",
        }
        for side in ICON_SIDES
    ]
    described = {
        "name": settings.SITE_NAME,
        "start_url": reverse("report_new"),
        "scope": "/",
        "display": "standalone",
        "theme_color": "#173f33",
        "background_color": "#f6f3ea",
        "icons": icons,
    }
    return JsonResponse(described, content_type="application/manifest+json")


@for_anyone
def offline_form(request: HttpRequest) -> HttpResponse:
    return form_page(request, ReportForm(), offline=True)


@for_anyone
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Tell static/js/service-worker.js what to keep. A worker controls only paths below its own."""
    linked = re.findall(rf'"({settings.STATIC_URL}[^"]+)"', offline_form(request).text)
    modules = (settings.BASE_DIR / "static" / "js").glob("*.js")
    files = {*linked, logo_url(), *(static(f"js/{module.name}") for module in modules)}
    site = {
        "form": reverse("report_new"),
        "offlineForm": reverse("offline_form"),
        "files": [*sorted(files), reverse("offline_taxa"), reverse("outlines")],
    }
    scripts = [static("js/outbox.js"), static("js/service-worker.js")]
    code = f"const SITE = {json.dumps(site)};\nimportScripts(...{json.dumps(scripts)});\n"
    return HttpResponse(code, content_type="text/javascript")


@for_anyone
@gzip_page
@conditional_page
@cache_control(no_cache=True)
def offline_taxa(request: HttpRequest) -> JsonResponse:
    """Every taxon as [id, scientific name, common name, *synonyms], for the form to search."""
    rows = Taxon.objects.order_by("pk").values_list("pk", "name", "common_name")
    taxa = {row[0]: list(row) for row in rows}
    for taxon, name in Synonym.objects.order_by("pk").values_list("taxon", "name"):
        taxa.get(taxon, []).append(name)
    return JsonResponse({"taxa": list(taxa.values())}, json_dumps_params={"separators": (",", ":")})


@for_anyone
@never_cache
def sender(request: HttpRequest) -> JsonResponse:
    """Who is signed in now. A queued report may be days older than this session."""
    return JsonResponse({"account": request.user.pk, "csrf_token": get_token(request)})
