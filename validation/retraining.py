"""New candidates for maps that the field has found wanting."""

from collections.abc import Callable
from datetime import date
from functools import partial

from accounts.models import User
from fieldfare.errors import CannotModelError, InputError
from fieldfare.progress import Progress, part_of, silent
from models_app.models import ModelVersion
from models_app.trainer import Inputs, Order, Trainer
from models_app.training import TrainingOutcome, orders_train
from models_app.versions import current_versions, live_versions
from occurrences.models import StudyArea, Taxon
from validation.accuracy import accuracy_reports
from validation.improving.comparing import comparison_make
from validation.improving.rehearsing import with_candidate_rule
from validation.models import AccuracyReport


def versions_retrain(
    *,
    area: StudyArea,
    taxon: Taxon | None = None,
    until: date | None = None,
    kind: str | None = None,
    rule: str | None = None,
    user: User | None = None,
    progress: Progress = silent,
) -> TrainingOutcome:
    """Retrain the current versions that fall short, or `taxon`'s whether they do or not."""
    wanted = {name: value for name, value in (("taxon", taxon), ("kind", kind)) if value}
    versions = current_versions(area).filter(**wanted)
    if not versions:
        raise InputError(f"{taxon or area} has no map to retrain. Train one first.")
    outcome, due = TrainingOutcome(), []
    for report in accuracy_reports(versions):
        if reason := _reason_to_leave(report, until, was_named=taxon is not None):
            outcome.skipped.append((report.version.taxon, reason))
        else:
            due.append(report.version)
    if due:
        trained = candidates_train(due, until=until, rule=rule, user=user, progress=progress)
        return TrainingOutcome(trained.versions, trained.skipped + outcome.skipped)
    return outcome


def candidates_train(
    versions: list[ModelVersion],
    *,
    until: date | None = None,
    rule: str | None = None,
    user: User | None = None,
    on_stored: Callable[[ModelVersion], None] = lambda candidate: None,
    progress: Progress = silent,
) -> TrainingOutcome:
    """Train a candidate for each of an area's versions, and give it its trial."""
    trainer, outcome = Trainer(versions[0].area), TrainingOutcome()
    for index, version in enumerate(versions):
        step = part_of(progress, index / len(versions), (index + 1) / len(versions))
        as_it_was = Order.like(version)  # an imported map has no settings, so these are defaults
        trained = orders_train(
            trainer,
            [with_candidate_rule(as_it_was, version.area, rule)],
            until=until,
            vet=partial(_require_new, trainer, None if rule else version),
            user=user,
            progress=part_of(step, 0, 0.6),
        )
        for candidate in trained.versions:
            on_stored(candidate)
            comparison_make(
                candidate, version, trainer, part_of(step, 0.6, 1, f"{version.taxon}: ")
            )
        outcome.versions += trained.versions
        outcome.skipped += trained.skipped
    return outcome


def _require_new(trainer: Trainer, retrained: ModelVersion | None, inputs: Inputs) -> None:
    """Refuse a live version's twin, and one that differs from `retrained` only in its rule."""
    new = inputs.version
    twin = (live_versions() & new.lineage().filter(inputs_sha256=new.inputs_sha256)).first()
    if retrained:
        settings = Order.like(retrained).settings
        if trainer.digest(settings, inputs.presences, inputs.absences) == retrained.inputs_sha256:
            twin = retrained
    if twin:
        raise CannotModelError(f"It has no new reports or layers since version {twin.number}.")


def _reason_to_leave(report: AccuracyReport, until: date | None, *, was_named: bool) -> str:
    version = report.version
    if until and until <= version.cutoff:
        return f"Version {version.number} is already trained up to {version.cutoff}."
    if was_named or report.falls_short:
        return ""
    if report.figures["reports"] < version.criteria.minimum_reports:
        return f"Version {version.number} has too few later reports to fall short."
    return f"Version {version.number} does not fall short."
