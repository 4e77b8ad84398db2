from django import template

from models_app.models import ModelVersion
from occurrences.models import StudyArea

register = template.Library()


@register.simple_tag
def is_setting_up() -> bool:
    """Say whether the site has an area but no map yet."""
    return not ModelVersion.objects.exists() and StudyArea.objects.exists()
