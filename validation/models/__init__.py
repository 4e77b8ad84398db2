from validation.models import alerts, land, retraining, surveys
from validation.models.accuracy import EXCLUSION_LABELS, AccuracyReport, Score

__all__ = ["EXCLUSION_LABELS", "AccuracyReport", "Score", "alerts", "land", "retraining", "surveys"]
