"""From the site's assessments, records and layers to a stored threat model."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.cleaning.levels import EVERY_FLAG
from fieldfare.errors import InputError
from fieldfare.progress import Progress, part_of, silent
from fieldfare.threat import studies
from fieldfare.threat.layers import ThreatLayer
from fieldfare.threat.settings import STUDIES
from fieldfare.threat.storage import save_threat_model
from fieldfare.threat.training import train_threat_model
from fieldfare.threat.training_set import training_set
from jobs.files import new_folder, storing
from occurrences.ranges.updating import ranges_catch_up
from threats.following import threats_catch_up
from threats.layers import layers_to_read
from threats.matching import assessments_match, labels_until
from threats.models import Assessment, ThreatVersion, WorldLayer
from threats.predictors import SiteRecords
from threats.recipe import Recipe
from threats.selectors import area_layers_offered
from threats.versions import version_publish

MOST_STUDY_REPEATS = 2


def version_train(
    *, recipe: Recipe, until: int | None, user: User | None = None, progress: Progress = silent
) -> ThreatVersion:
    """Train on the assessments published up to the year `until`, and on today's records."""
    progress(0, "Reading the assessments and records")
    labels = _labels(until)
    # A large import leaves these to a worker, and explanations are withheld until they are done.
    ranges_catch_up()
    threats_catch_up()
    # In the order given, as `predict_threat` reads them: a seed's draws follow the columns.
    world = list(WorldLayer.objects.filter(in_use=True).order_by("pk"))
    of_areas = area_layers_offered() if recipe.area_layers else []
    layers, records = layers_to_read(world, of_areas), SiteRecords()
    labels = labels[labels.index.isin(records.taxa.index)]
    reading, middle = part_of(progress, 0.02, 0.1), 0.5 if recipe.studies else 0.92
    predictors = records.predictors(records.cleaned(recipe.clean), layers, reading)
    model = train_threat_model(
        predictors, labels, recipe.settings, progress=part_of(progress, 0.1, middle)
    )
    studied = _studies(records, layers, predictors, labels, recipe, part_of(progress, middle, 0.92))

    trained = labels.loc[model.training.index]
    latest = trained["year"].max()
    version = ThreatVersion(
        created_by=user,
        cutoff=until or (None if pd.isna(latest) else int(latest)),
        recipe=recipe.as_json(),
        trained_on=trained["taxon_id"].tolist(),
        folder=new_folder("threat-models"),
        summary=model.summary | studied,
    )
    with TemporaryDirectory() as scratch:
        save_threat_model(model, Path(scratch))
        with storing(Path(scratch).iterdir(), version.folder):
            return version_publish(version, world, of_areas, part_of(progress, 0.92, 1))


def _labels(until: int | None) -> pd.DataFrame:
    if until and until > timezone.localdate().year:
        raise InputError(_("The cut-off %s is in the future, so nothing could test it.") % until)
    if not Assessment.objects.exists():
        raise InputError(_("There are no assessments to learn from. Import some first."))
    if until and not Assessment.objects.filter(year__isnull=False).exists():
        raise InputError(_("The assessments have no years to compare with a cut-off."))
    assessments_match()
    return labels_until(until)


def _studies(
    records: SiteRecords,
    layers: Sequence[ThreatLayer],
    predictors: pd.DataFrame,
    labels: pd.DataFrame,
    recipe: Recipe,
    progress: Progress,
) -> dict[str, Any]:
    """A study that the taxa cannot support gives its reason, and does not cost the model."""
    settings = replace(recipe.settings, repeats=min(recipe.settings.repeats, MOST_STUDY_REPEATS))
    data = training_set(predictors, labels, settings)
    runs: dict[str, Any] = {
        "blocks": partial(studies.taxonomic_blocks, data, settings, None),
        "downsampling": partial(studies.downsampling, data, settings),
        "learning_curve": partial(studies.learning_curve, data, settings),
        "groups": partial(studies.pooled_or_apart, data, settings, "group"),
        "cleaning": lambda step: studies.cleaning_levels(
            records.rows,
            partial(records.predictors, layers=layers),
            labels,
            settings,
            references=records.references(EVERY_FLAG),
            progress=step,
        ),
    }
    found, not_run = {}, {}
    for done, name in enumerate(names := list(dict.fromkeys(recipe.studies))):
        share = done / len(names), (done + 1) / len(names)
        try:
            found[name] = runs[name](part_of(progress, *share, f"{STUDIES[name][0]}, "))
        except InputError as reason:
            not_run[name] = str(reason)
    return {"studies": found, "studies_not_run": not_run}
