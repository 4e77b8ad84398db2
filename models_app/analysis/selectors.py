from django.db.models import QuerySet

from models_app.models import Kind, ModelVersion
from models_app.versions import current_versions
from occurrences.models import StudyArea


def habitat_versions(area: StudyArea) -> QuerySet[ModelVersion]:
    """Return the current maps of where taxa can live, without those of where they do harm."""
    return current_versions(area).filter(kind=Kind.SUITABILITY).select_related("area")


def mapped_groups(area: StudyArea) -> list[str]:
    groups = habitat_versions(area).exclude(taxon__group="").values_list("taxon__group", flat=True)
    return sorted({group.casefold(): group for group in groups}.values())
