from django import template

from accounts.access import Viewer
from occurrences.models import Observation, Review
from occurrences.models.review import Comment
from occurrences.reviewing.thread import discussed_by, history_of

register = template.Library()


@register.simple_tag
def history_for(viewer: Viewer, report: Observation) -> list[Review | Comment] | None:
    """Return the report's reviews and comments, or None if the viewer has no part in them."""
    return history_of(report) if discussed_by(viewer).filter(pk=report.pk).exists() else None
