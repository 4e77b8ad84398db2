from threats.models.assessment import Assessment, AssessmentImport, Reason
from threats.models.layer import WorldLayer
from threats.models.prediction import DuePrediction, Prediction, PredictionChange
from threats.models.version import ThreatVersion

__all__ = [
    "Assessment",
    "AssessmentImport",
    "DuePrediction",
    "Prediction",
    "PredictionChange",
    "Reason",
    "ThreatVersion",
    "WorldLayer",
]
