from occurrences.models import cleaning, flag, rollup, scope  # noqa: F401
from occurrences.models.area import Region, StudyArea
from occurrences.models.import_run import ImportRun
from occurrences.models.observation import SITE_SOURCE, Finding, Observation, Prompt, Status
from occurrences.models.photo import Photo
from occurrences.models.review import Decision, Review
from occurrences.models.taxon import Taxon

__all__ = [
    "SITE_SOURCE",
    "Decision",
    "Finding",
    "ImportRun",
    "Observation",
    "Photo",
    "Prompt",
    "Region",
    "Review",
    "Status",
    "StudyArea",
    "Taxon",
]
