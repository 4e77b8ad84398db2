from validation.models import alerts, land, retraining, surveys
from validation.models.accuracy import EXCLUSION_LABELS, AccuracyReport, Score
from validation.models.frozen import FrozenReport

__all__ = [
    "EXCLUSION_LABELS",
    "AccuracyReport",
    "FrozenReport",
    "Score",
    "alerts",
    "land",
    "retraining",
    "surveys",
]
