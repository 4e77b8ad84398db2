from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.access import SignedInRequest, for_experts
from fieldfare.errors import FieldfareError
from occurrences.forms.review import ReviewForm
from occurrences.reviewing import latest_review, observation_review, review_queue
from occurrences.visibility import observations_for

REPORTS_PER_PAGE = 30


@for_experts
def queue(request: SignedInRequest) -> HttpResponse:
    waiting = review_queue(request.user).select_related("taxon", "observer")
    page = Paginator(waiting, REPORTS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "occurrences/review_queue.html", {"page": page})


@for_experts
def review(request: SignedInRequest, pk: int) -> HttpResponse:
    report = get_object_or_404(observations_for(request.user), pk=pk)
    latest = latest_review(report)
    initial = {"revision": report.revision, "replaces": latest and latest.pk}
    form = ReviewForm(request.POST or None, initial=initial)
    following = review_queue(request.user).filter(pk__gt=pk).first()
    if form.is_valid():
        try:
            made = observation_review(observation_id=pk, reviewer=request.user, **form.cleaned_data)
        except FieldfareError as error:
            messages.error(request, str(error))
            return redirect("review", pk)
        words = {"number": pk, "decision": made.get_decision_display().lower()}
        messages.success(request, _("Report %(number)s: %(decision)s.") % words)
        return redirect("review", following.pk) if following else redirect("review_queue")
    context = {"report": report, "form": form, "following": following}
    return render(request, "occurrences/review.html", context)
