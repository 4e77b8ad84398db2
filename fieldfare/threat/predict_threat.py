"""From files of assessments, records, layers and predictors to a prediction for every taxon."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from fieldfare.card.blocks import Facts, Section
from fieldfare.card.markup import document
from fieldfare.csv_text import csv_text
from fieldfare.errors import CannotModelError, InputError
from fieldfare.outputs import check_outputs, draft_of
from fieldfare.plots.base import data_uri
from fieldfare.progress import Progress, part_of, silent
from fieldfare.threat import report, studies
from fieldfare.threat.columns import label_of
from fieldfare.threat.explanation import base_probability, explain, shap_values
from fieldfare.threat.field_test import field_test
from fieldfare.threat.inputs import ThreatFiles, ThreatInputs
from fieldfare.threat.model import ThreatModel, priorities
from fieldfare.threat.settings import DEFAULTS, STUDIES, ThreatSettings
from fieldfare.threat.storage import save_threat_model
from fieldfare.threat.training import train_threat_model
from fieldfare.threat.training_set import training_set


@dataclass(frozen=True)
class Extras:
    """What to do besides predicting. The fields are `predict_threat`'s options."""

    studies: Collection[str] = ()  # keys of STUDIES
    study_repeats: int = 2
    block_by: str | None = None
    group_by: str | None = None
    explain: Sequence[str] = ()
    shap: Path | None = None
    report: Path | None = None
    save_model: Path | None = None


def predict_threat(
    files: ThreatFiles,
    out: Path,
    settings: ThreatSettings = DEFAULTS,
    extras: Extras | None = None,
    *,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Write a row for every taxon, and return the evaluation. Nothing is written on failure."""
    extras = extras or Extras()
    check_outputs([(out, ".csv"), (extras.shap, ".csv"), (extras.report, ".html")], files.paths)
    if "cleaning" in extras.studies and not files.records:
        raise InputError("Cleaning levels are compared on records. Give a file of records too.")
    with TemporaryDirectory(prefix="fieldfare-") as scratch:
        progress(0, "Reading the files")
        inputs = ThreatInputs(files, Path(scratch))
        wanted = [inputs.taxon_called(name) for name in extras.explain]
        predictors = inputs.predictors(part_of(progress, 0.05, 0.15))
        middle = 0.6 if extras.studies else 0.15
        try:
            studied = _studies(
                inputs, predictors, settings, extras, part_of(progress, 0.15, middle)
            )
            model = train_threat_model(
                predictors, inputs.labels.rows, settings, progress=part_of(progress, middle, 0.95)
            )
        except CannotModelError as reason:
            raise CannotModelError(f"{files.assessments.name}: {reason}") from None

    ignored = inputs.ignored | model.summary["ignored"]
    model = replace(model, summary=model.summary | {"ignored": ignored})
    predictions = model.predict(predictors)
    explained = {taxon: explain(model, predictors, taxon) for taxon in wanted}
    later = None
    if files.until:
        called, labels = predictions["threatened"], inputs.latest_labels.rows
        later = field_test(called, labels, cutoff=files.until, trained=model.training.index)
    texts = {out: _csv(_table(model, predictions, inputs))}
    if extras.shap:
        values = shap_values(model, predictors, progress=part_of(progress, 0.95, 1))
        totals = predictions[["probability"]].assign(base=base_probability(model))
        texts[extras.shap] = _csv(totals.join(values.add_prefix("shap_"), how="inner"))
    if extras.report:
        sections = report.model_sections(model)
        sections[-1:-1] = [
            *([Section("Field test", [Facts(report.field_test_facts(later))])] if later else []),
            *([report.taxa_section(explained)] if explained else []),
            *(report.study_section(name, rows) for name, rows in studied.items()),
        ]
        title = "Preliminary extinction risk"
        texts[extras.report] = document(title, sections, lambda picture: data_uri(picture.draw()))
    if extras.save_model:
        save_threat_model(model, extras.save_model)
    for path, text in texts.items():
        with draft_of(path) as draft:
            draft.write_text(text, "utf-8", newline="")

    missing = predictions["missing"][predictions["missing"] != ""]
    return model.summary | {
        "taxa": len(predictions),
        "covered": int(predictions["probability"].count()),
        "threatened": int(predictions["threatened"].sum()),
        "uncertain": int(predictions["uncertain"].sum()),
        "missing": missing.to_dict(),
        "categorical_layers": sorted({layer.name for layer in inputs.layers if layer.categorical}),
        "skipped": inputs.skipped,
        "unused_assessments": inputs.labels.unused[["row", "name", "reason"]].to_dict("records"),
        "studies": studied,
        "explanations": {taxon: asdict(found) for taxon, found in explained.items()},
        "field_test": later,
    }


def _studies(
    inputs: ThreatInputs,
    predictors: pd.DataFrame,
    settings: ThreatSettings,
    extras: Extras,
    progress: Progress,
) -> dict[str, list[studies.Row]]:
    names = [name for name in STUDIES if name in extras.studies]
    labels, settings = inputs.labels.rows, replace(settings, repeats=extras.study_repeats)
    data = training_set(predictors, labels, settings)
    found: dict[str, list[studies.Row]] = {}
    for done, name in enumerate(names):
        step = part_of(progress, done / len(names), (done + 1) / len(names), f"{label_of(name)}, ")
        match name:
            case "blocks":
                found[name] = studies.taxonomic_blocks(data, settings, extras.block_by, step)
            case "downsampling":
                found[name] = studies.downsampling(data, settings, step)
            case "learning_curve":
                found[name] = studies.learning_curve(data, settings, step)
            case "groups":
                found[name] = studies.pooled_or_apart(
                    data, settings, extras.group_by or "group", step
                )
            case "cleaning":
                found[name] = studies.cleaning_levels(
                    inputs.records,
                    inputs.predictors_of,
                    labels,
                    settings,
                    references=inputs.cleaning.references,
                    progress=step,
                )
    return found


def _table(model: ThreatModel, predictions: pd.DataFrame, inputs: ThreatInputs) -> pd.DataFrame:
    labels = inputs.labels.rows
    source = labels[["category", "name", "year", "assessment_id"]]
    return predictions.assign(
        priority=priorities(predictions, inputs.latest_labels.rows).astype("Int64"),
        held_out_probability=model.training["held_out_probability"],
    ).join(source.rename(columns={"name": "assessed_as"}))


def _csv(table: pd.DataFrame) -> str:
    words = {
        name: table[name].map({True: "true", False: "false"})
        for name in table.select_dtypes("boolean")
    }
    return csv_text(table.assign(**words).round(6).rename_axis("taxon").reset_index())
