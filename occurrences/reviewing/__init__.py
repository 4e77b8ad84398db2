"""How experts review reports. docs/experts.md has the rules."""

from occurrences.reviewing.decisions import (
    LONGEST_COMMENT,
    ReviewConflictError,
    latest_review,
    observation_review,
)
from occurrences.reviewing.queue import review_queue

__all__ = [
    "LONGEST_COMMENT",
    "ReviewConflictError",
    "latest_review",
    "observation_review",
    "review_queue",
]
