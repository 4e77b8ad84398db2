"""Storing a version's predictions, and keeping those of the live versions up to date."""

from collections.abc import Collection
from functools import lru_cache

from django.db import transaction
from django.db.models import QuerySet

from fieldfare.progress import Progress, silent
from fieldfare.threat.columns import covered
from fieldfare.threat.model import ThreatModel
from fieldfare.threat.storage import load_threat_model
from jobs.files import local_folder
from models_app.models import State
from occurrences.bulk import copy_in
from occurrences.locks import Lock
from occurrences.ranges.causes import causes_take
from threats.layers import layers_to_read
from threats.models import DuePrediction, Prediction, ThreatVersion
from threats.notices import changes_announce
from threats.predictors import SiteRecords


@lru_cache(maxsize=2)
def fitted_model(folder: str) -> ThreatModel:
    return load_threat_model(local_folder(folder))


def predictions_store(
    version: ThreatVersion, taxon_ids: Collection[int] | None = None, progress: Progress = silent
) -> None:
    """Replace a version's predictions for these taxa, or for all. Hold `Lock.THREATS`."""
    records = SiteRecords(taxon_ids)
    layers = layers_to_read(version.world_layers.all(), version.area_layers.defer("gaps"))
    predictors = records.predictors(records.cleaned(version.recipe["clean"]), layers, progress)
    _predictions(version, taxon_ids).delete()
    if (predictors := predictors[covered(predictors)]).empty:
        return
    rows = fitted_model(version.folder).predict(predictors)
    values = predictors.to_json(orient="records", lines=True, double_precision=15).splitlines()
    rows = rows.assign(version_id=version.pk, taxon_id=records.taxa["id"], predictors=values)
    copy_in(Prediction._meta.db_table, rows.dropna(subset="probability"))


@transaction.atomic
def predictions_catch_up() -> None:
    """Take in every waiting change, and tell managers of the calls that it turns."""
    Lock.THREATS.hold()
    if not (causes := causes_take(DuePrediction.objects.all())):
        return
    for version in ThreatVersion.objects.exclude(state=State.RETIRED).defer("summary"):
        calls = _predictions(version, causes).values_list("taxon", "threatened")
        before = dict(calls.all())
        predictions_store(version, list(causes))
        if version.state == State.CURRENT:
            changes_announce(before, dict(calls.all()), causes)


def _predictions(version: ThreatVersion, taxon_ids: Collection[int] | None) -> QuerySet[Prediction]:
    own = Prediction.objects.filter(version=version)
    return own if taxon_ids is None else own.filter(taxon__in=list(taxon_ids))
