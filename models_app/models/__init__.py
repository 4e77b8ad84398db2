from models_app.models.layer import Layer
from models_app.models.terms import Terms
from models_app.models.version import RASTERS, Kind, ModelVersion, Promotion, State, TrainingReport

__all__ = [
    "RASTERS",
    "Kind",
    "Layer",
    "ModelVersion",
    "Promotion",
    "State",
    "Terms",
    "TrainingReport",
]
