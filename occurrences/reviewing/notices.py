"""Telling observers about reviews. No notice quotes a comment, which may name a place."""

from collections import defaultdict

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.notices import notify
from occurrences.models import Decision, Review, Status
from occurrences.models.review import SETTLED


def observers_notify(reviews: list[Review]) -> None:
    """Give each observer one notice of one decision, however many of their reports it took in."""
    by_observer = defaultdict(list)
    for review in filter(_is_news, reviews):
        if observer := review.observation.observer:
            by_observer[observer].append(review)
    for observer, theirs in by_observer.items():
        report = theirs[0].observation
        words = {"count": len(theirs), "taxon": report.taxon or _("an unknown species")}
        url = report.get_absolute_url() if len(theirs) == 1 else reverse("my_reports")
        notify(observer, _wording(theirs[0].decision, len(theirs)) % words, url)


def _is_news(review: Review) -> bool:
    if review.undoes:
        return _is_news(review.undoes)
    if review.decision in (Decision.ASKED, Decision.REIDENTIFIED):
        return True
    return review.verdict in SETTLED and review.verdict == review.vote


def _wording(decision: str, count: int) -> str:
    wordings: dict[str, str] = {
        Status.VERIFIED: ngettext(
            "Your report of %(taxon)s was verified.",
            "%(count)s of your reports were verified.",
            count,
        ),
        Status.REJECTED: ngettext(
            "Your report of %(taxon)s was not accepted.",
            "%(count)s of your reports were not accepted.",
            count,
        ),
        Decision.REIDENTIFIED: ngettext(
            "An expert identified your report as %(taxon)s.",
            "An expert identified %(count)s of your reports as %(taxon)s.",
            count,
        ),
        Decision.ASKED: ngettext(
            "An expert has a question about your report of %(taxon)s.",
            "An expert has a question about %(count)s of your reports.",
            count,
        ),
        Decision.UNDONE: ngettext(
            "An expert took back their review of your report of %(taxon)s.",
            "An expert took back their review of %(count)s of your reports.",
            count,
        ),
    }
    return wordings[decision]
