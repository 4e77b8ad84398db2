from django.utils.translation import gettext as _

from fieldfare.errors import InputError
from models_app.models import ModelVersion, State
from occurrences.models import StudyArea
from validation.models.retraining import RetrainingPolicy


def policy_of(area: StudyArea) -> RetrainingPolicy:
    """Return the area's policy, or an unsaved one with everything off."""
    return RetrainingPolicy.objects.filter(area=area).first() or RetrainingPolicy(area=area)


def rival_of(version: ModelVersion, number: int | None = None) -> ModelVersion:
    """Return the numbered version of the same map, else the current one, else the one replaced."""
    others = version.lineage().exclude(pk=version.pk)
    if number is not None:
        rival = others.filter(number=number).first()
    elif version.state != State.CURRENT:
        rival = others.filter(state=State.CURRENT).first()
    else:
        promotion = version.promotions.order_by("pk").last()
        rival = promotion.replaced if promotion else None
    if rival is None:
        raise InputError(
            _("Name another version of the same map to compare with %(version)s.")
            % {"version": version}
        )
    return rival
