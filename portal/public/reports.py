"""The public map and list."""

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.access import Viewer, for_anyone
from occurrences.filters import ReportFilter
from occurrences.models import Observation
from occurrences.photos import shown_photos
from occurrences.taxa import taxa_matching
from occurrences.visibility import PUBLIC, observations_for
from portal.public.forms import ExploreForm

PAGE_SIZE = 20


def latest_reports(viewer: Viewer, reports: QuerySet, count: int) -> list[Observation]:
    listed = reports.filter(PUBLIC).prefetch_related("taxon", shown_photos(viewer))
    return list(listed.order_by("-pk")[:count])


@for_anyone
def explore(request: HttpRequest) -> HttpResponse:
    query = request.GET.copy()
    form = ExploreForm(query)
    if form.is_valid() and (name := form.cleaned_data["species"]):
        if matches := taxa_matching(name):
            query["taxon"] = str(matches[0].pk)
        else:
            form.add_error("species", _("No species here has a name like that."))
    chosen = ReportFilter(query, observations_for(request.user))
    problems = [error for errors in {**chosen.errors, **form.errors}.values() for error in errors]
    context = {"form": form, "problems": problems}
    if problems:
        return render(request, "portal/public/explore.html", context)

    filters = chosen.form.cleaned_data
    if filters["taxon"]:
        query["species"] = filters["taxon"].name
    # Paged by id and never counted, so that the last page of a million is as quick as the first.
    before = form.cleaned_data["before"]
    reports = chosen.qs.filter(pk__lt=before) if before else chosen.qs
    rows = latest_reports(request.user, reports, PAGE_SIZE + 1)
    place = filters["region"] or filters["area"]
    context |= {
        "taxon": filters["taxon"],
        "reports": rows[:PAGE_SIZE],
        "older": rows[PAGE_SIZE - 1].pk if len(rows) > PAGE_SIZE else None,
        "points": f"{reverse('report_points')}?{query.urlencode()}",
        "fit": place and place.boundary,
    }
    return render(request, "portal/public/explore.html", context)
