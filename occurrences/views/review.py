"""The expert's pages, and the thread that an observer shares with them."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.forms import Form
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.access import SignedInRequest, for_experts, for_volunteers
from fieldfare.errors import FieldfareError, InputError
from occurrences.forms.review import BulkReviewForm, CommentForm, QueueForm, ReviewForm
from occurrences.models import Observation, Review, Status
from occurrences.models.observation import PUBLIC_CELLS_PER_DEGREE
from occurrences.photos import shown_photos
from occurrences.reviewing.decisions import latest_review, observation_review, observations_review
from occurrences.reviewing.evidence import NEARBY_KM, observer_record, verified_nearby
from occurrences.reviewing.queue import Position, queue_page
from occurrences.reviewing.thread import comment_add
from occurrences.reviewing.undoing import reviews_undo, undoable_reviews
from occurrences.scopes import covered_by
from occurrences.visibility import observations_for

REPORTS_PER_PAGE = 50
MOST_COUNTED = 1000


@for_experts
@never_cache
def queue(request: SignedInRequest) -> HttpResponse:
    if request.method == "POST":
        form = BulkReviewForm(request.POST)
        _attempt(request, lambda: observations_review(reviewer=request.user, **_cleaned(form)))
        return redirect(request.get_full_path())
    filters = QueueForm(request.GET)
    waiting = filters.queue(request.user).prefetch_related(shown_photos(request.user))
    page = queue_page(waiting, filters.cleaned_data.get("after"), REPORTS_PER_PAGE + 1)
    context = {
        "filters": filters,
        "reports": page[:REPORTS_PER_PAGE],
        "after": str(Position.of(page[-2])) if len(page) > REPORTS_PER_PAGE else None,
        "count": waiting.order_by().values("pk")[: MOST_COUNTED + 1].count(),
        "most_counted": MOST_COUNTED,
        "can_undo": undoable_reviews(request.user).exists(),
    }
    return render(request, "occurrences/review_queue.html", context)


@for_experts
@never_cache
def review(request: SignedInRequest, pk: int) -> HttpResponse:
    def decide() -> list[Review]:
        fields = _cleaned(ReviewForm(request.POST))
        return [observation_review(observation_id=pk, reviewer=request.user, **fields)]

    if request.method == "POST" and not request.accepts("text/html"):
        reviews, message = _outcome(decide)
        return JsonResponse({"message": message}, status=200 if reviews else 400)

    reports = observations_for(request.user).select_related("taxon", "observer", "screening")
    report = get_object_or_404(reports.prefetch_related(shown_photos(request.user)), pk=pk)
    if not Observation.objects.filter(covered_by(request.user), pk=pk).exists():
        messages.info(request, _("This report is outside your scope, so others will review it."))
        return redirect(report)
    following = _following(request, report)
    if request.method == "POST":
        return redirect(following if _attempt(request, decide) else request.get_full_path())

    nearby = list(verified_nearby(report, request.user))
    context = {
        "report": report,
        "latest": latest_review(report),
        "following": following,
        "nearby": nearby,
        "nearby_km": NEARBY_KM,
        "record": observer_record(report),
        "places": [_place(shown) for shown in (report, *nearby)],
    }
    return render(request, "occurrences/review.html", context)


@for_experts
@require_POST
def undo(request: SignedInRequest) -> HttpResponse:
    undoings = _attempt(request, lambda: reviews_undo(reviewer=request.user))
    if len(undoings) == 1:
        return redirect(_in_this_queue(request, "review", undoings[0].observation_id))
    return redirect(_in_this_queue(request, "review_queue"))


@for_volunteers
@require_POST
def comment(request: SignedInRequest, pk: int) -> HttpResponse:
    try:
        comment_add(observation_id=pk, author=request.user, **_cleaned(CommentForm(request.POST)))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("review" if "reviewing" in request.POST else "report", pk)


def _following(request: SignedInRequest, report: Observation) -> str:
    """Return the address of the next report, or of the queue after the last."""
    position = Position.of(report) if report.status == Status.UNVERIFIED else None
    page = queue_page(QueueForm(request.GET).queue(request.user), position, 1)
    if page:
        return _in_this_queue(request, "review", page[0].pk)
    return _in_this_queue(request, "review_queue")


def _in_this_queue(request: SignedInRequest, route: str, *arguments: int) -> str:
    return reverse(route, args=arguments, query=request.GET)


def _place(report: Any) -> dict[str, Any]:
    at = (report.shown_point.y, report.shown_point.x)
    half = 0.5 / PUBLIC_CELLS_PER_DEGREE
    cell = [[degrees + side for degrees in at] for side in (-half, half)]
    return {"at": at, "cell": None if report.exact else cell}


def _cleaned(form: Form) -> dict[str, Any]:
    if not form.is_valid():
        raise InputError(" ".join(str(text) for texts in form.errors.values() for text in texts))
    return form.cleaned_data


def _attempt(request: SignedInRequest, act: Callable[[], list[Review]]) -> list[Review]:
    """Act, and leave a message of how it went for the next page."""
    reviews, message = _outcome(act)
    messages.add_message(request, messages.SUCCESS if reviews else messages.ERROR, message)
    return reviews


def _outcome(act: Callable[[], list[Review]]) -> tuple[list[Review], str]:
    try:
        reviews = act()
    except (FieldfareError, PermissionDenied) as error:
        return [], str(error)
    first = reviews[0]
    message = ngettext(
        "Report %(number)s: %(decision)s.", "%(count)s reports: %(decision)s.", len(reviews)
    ) % {
        "number": first.observation_id,
        "count": len(reviews),
        "decision": first.get_decision_display().lower(),
    }
    if any(review.awaits_agreement for review in reviews):
        message += " " + _("Another expert has yet to agree.")
    return reviews, message
