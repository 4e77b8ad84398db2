"""A version's detailed figures. They read its reports and rasters, so they are made on demand."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rasterio
import shapely
from django.db.models import Case, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Cast, Concat, Mod

from fieldfare.field_test.criteria import Verifier
from fieldfare.field_test.curve import curve, threshold_curve
from fieldfare.field_test.details import counted, details, rate_of, rates_by, scored_in_detail
from fieldfare.field_test.landscape import Landscape
from fieldfare.field_test.misses import miss_sites, telling_layers
from fieldfare.field_test.rules import TrainedMap
from fieldfare.rasters.sampling import values_at
from fieldfare.rasters.stack import LayerStack
from jobs.files import local_folder
from models_app.layers.services import layers_in_use, open_stack
from models_app.models import ModelVersion
from occurrences.frames import observations_in, report_frame
from occurrences.models import Observation, Status, StudyArea
from validation.scoring import on_trial, reports_to_score

# Of more reports of other taxa than this, an even sample is enough.
OTHER_REPORTS = 50_000
COLUMNS: dict[str, type] = {"unreviewed": bool, "verified_by": str, "reporter": str, "source": str}


def trained_map(version: ModelVersion) -> TrainedMap | None:
    if version.is_imported:
        return None
    return TrainedMap.load(local_folder(version.folder, rasters=False))


def version_details(version: ModelVersion) -> dict[str, Any]:
    trained, landscape = trained_map(version), _landscape(version.raster("suitability"))
    reports = reports_to_score(version, _described_reports(), **COLUMNS)
    with on_trial(version) as trial, rasterio.open(version.raster("suitability")) as suitability:
        scored = scored_in_detail(reports, trial, suitability)
        training_cells = trained.presence_cells if trained else None
        figures = details(scored, _other_taxa(version), trial, landscape, training_cells)
    tested = counted(scored)
    figures |= {
        "by_region": _by_region(version.area, tested),
        "by_member": [],
        "miss_sites": miss_sites(tested),
        "miss_layers": [],
        "curve": threshold_curve(tested, landscape),
    }
    layers = list(version.layers.all() if trained else layers_in_use(version.area))
    if tested.empty or not layers:
        return figures
    with open_stack(layers) as stack:
        figures["miss_layers"] = telling_layers(tested, stack)
        if trained:
            figures["by_member"] = _by_member(version, trained, tested, stack)
            figures["curve"] += curve(tested, landscape, trained.sensitivity_rules())
            figures["curve"] += _votes_curve(version, trained, tested)
    return figures


@lru_cache(maxsize=4)
def _landscape(raster: Path) -> Landscape:
    with rasterio.open(raster) as dataset:
        return Landscape.of(dataset)


def _described_reports() -> QuerySet[Observation]:
    return Observation.objects.annotate(
        unreviewed=Q(status=Status.UNVERIFIED),
        verified_by=Case(
            When(~Q(review_verdict=""), then=Value(Verifier.EXPERT.value)),
            When(~Q(source_verdict=""), then=Value(Verifier.SOURCE.value)),
            default=Value(Verifier.IMPORTER.value),
        ),
        reporter=Case(
            When(observer=None, then="observer_name"),
            default=Concat(
                Value("account "), Cast("observer", TextField()), output_field=TextField()
            ),
        ),
    )


def _other_taxa(version: ModelVersion) -> pd.DataFrame:
    others = (
        observations_in(version.area)
        .filter(status=Status.VERIFIED, last_day__gt=version.cutoff)
        .exclude(taxon__in=version.taxon.covered_ids())
    )
    every = others.count() // OTHER_REPORTS + 1
    return report_frame(others.alias(turn=Mod("pk", every)).filter(turn=0)).assign(trained=False)


def _by_region(area: StudyArea, tested: pd.DataFrame) -> list[dict[str, Any]]:
    regions = list(area.regions.all())
    if not regions or tested.empty:
        return []
    points = shapely.STRtree(shapely.points(tested["longitude"], tested["latitude"]))
    shapes = shapely.from_wkb([bytes(region.boundary.wkb) for region in regions])
    region, report = points.query(shapes, predicate="intersects")
    names = np.full(len(tested), "", object)
    names[report] = np.array([region.name for region in regions], object)[region]
    return rates_by(tested, names)


def _by_member(
    version: ModelVersion, trained: TrainedMap, tested: pd.DataFrame, stack: LayerStack
) -> list[dict[str, Any]]:
    cells, of_report = np.unique(tested["cell"], return_inverse=True)
    ensemble = trained.ensemble
    scores = ensemble.predict_members(stack.subset(ensemble.layers).sample(cells))
    labels = {member["name"]: member["label"] for member in version.summary["members"]}
    return [
        {"name": labels[m.name], **rate_of((scores[m.name] >= m.threshold)[of_report])}
        for m in ensemble.members
    ]


def _votes_curve(
    version: ModelVersion, trained: TrainedMap, tested: pd.DataFrame
) -> list[dict[str, Any]]:
    with rasterio.open(version.raster("votes")) as votes:
        by_votes = tested.assign(value=values_at(votes, tested["cell"]))
    return curve(by_votes, _landscape(version.raster("votes")), trained.votes_rules())
