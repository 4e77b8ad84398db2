from validation.models import retraining
from validation.models.accuracy import EXCLUSION_LABELS, AccuracyReport, Score

__all__ = ["EXCLUSION_LABELS", "AccuracyReport", "Score", "retraining"]
