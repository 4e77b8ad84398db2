from occurrences.models.area import Region, StudyArea
from occurrences.models.cleaning import CleanedTaxon, CleaningFlags, Institution, NativeRange
from occurrences.models.flag import Screening
from occurrences.models.import_draft import ImportDraft
from occurrences.models.import_run import ImportChange, ImportRun, SkippedRow
from occurrences.models.observation import SITE_SOURCE, Finding, Observation, Prompt, Status
from occurrences.models.photo import Photo
from occurrences.models.range import DueRange, RangeExclusion, TaxonRange
from occurrences.models.review import Decision, Review
from occurrences.models.scope import Scope
from occurrences.models.sync import Service, Sync
from occurrences.models.taxon import Taxon

__all__ = [
    "SITE_SOURCE",
    "CleanedTaxon",
    "CleaningFlags",
    "Decision",
    "DueRange",
    "Finding",
    "ImportChange",
    "ImportDraft",
    "ImportRun",
    "Institution",
    "NativeRange",
    "Observation",
    "Photo",
    "Prompt",
    "RangeExclusion",
    "Region",
    "Review",
    "Scope",
    "Screening",
    "Service",
    "SkippedRow",
    "Status",
    "StudyArea",
    "Sync",
    "Taxon",
    "TaxonRange",
]
