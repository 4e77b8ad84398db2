from models_app.kinds import Kind
from models_app.models.analysis import Analysis, AnalysisKind, Scenario
from models_app.models.layer import Layer
from models_app.models.terms import Terms
from models_app.models.version import RASTERS, ModelVersion, Promotion, State, TrainingReport

__all__ = [
    "RASTERS",
    "Analysis",
    "AnalysisKind",
    "Kind",
    "Layer",
    "ModelVersion",
    "Promotion",
    "Scenario",
    "State",
    "Terms",
    "TrainingReport",
]
