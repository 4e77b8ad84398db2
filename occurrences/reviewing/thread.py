"""What a report's observer and its experts say to each other."""

from operator import attrgetter

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.access import Viewer
from accounts.models import User
from accounts.notices import notify
from occurrences.models import Observation, Review
from occurrences.models.review import STANDING, Comment
from occurrences.scopes import own_or_covered_by


def discussed_by(viewer: Viewer) -> QuerySet[Observation]:
    """Return the reports whose reviews and comments the viewer may read."""
    return Observation.objects.filter(own_or_covered_by(viewer))


def history_of(report: Observation) -> list[Review | Comment]:
    entries: list[Review | Comment] = [
        *report.reviews.select_related("reviewer", "undone_by"),
        *report.comments.select_related("author"),
    ]
    return sorted(entries, key=attrgetter("created_at"))


@transaction.atomic
def comment_add(*, observation_id: int, author: User, text: str) -> Comment:
    """An observer's comment answers any open question, and so returns the report to the queue."""
    report = discussed_by(author).filter(pk=observation_id).first()
    if report is None:
        raise PermissionDenied(_("Only the observer and experts in scope can comment."))
    comment = Comment.objects.create(observation=report, author=author, text=text)
    if report.observer == author:
        latest = report.reviews.filter(STANDING).last()
        reader = latest.reviewer if latest else None
    else:
        reader = report.observer
    if reader:
        # It names nobody, as it would outlast the author's account.
        notice = _("Report %(number)s has a new comment.") % {"number": report.pk}
        notify(reader, notice, report.get_absolute_url())
    return comment
