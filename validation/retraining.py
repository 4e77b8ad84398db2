"""New candidates for maps that the field has found wanting."""

from datetime import date

from accounts.models import User
from fieldfare.errors import InputError
from fieldfare.progress import Progress, silent
from models_app.trainer import Order, Trainer
from models_app.training import TrainingOutcome, orders_train
from models_app.versions import current_versions
from occurrences.models import StudyArea, Taxon
from validation.accuracy import accuracy_reports
from validation.models import AccuracyReport


def versions_retrain(
    *,
    area: StudyArea,
    taxon: Taxon | None = None,
    until: date | None = None,
    user: User | None = None,
    progress: Progress = silent,
) -> TrainingOutcome:
    """Retrain the current versions that fall short, or `taxon`'s whether it does or not."""
    versions = current_versions(area).filter(taxon=taxon) if taxon else current_versions(area)
    if not versions:
        raise InputError(f"{taxon or area} has no map to retrain. Train one first.")
    orders, skipped = [], []
    for report in accuracy_reports(versions):
        version = report.version
        if reason := _reason_to_leave(report, until, was_named=taxon is not None):
            skipped.append((version.taxon, reason))
        else:
            orders.append(Order.like(version))
    outcome = orders_train(
        Trainer(area), orders, until=until, only_if_new=True, user=user, progress=progress
    )
    outcome.skipped += skipped
    return outcome


def _reason_to_leave(report: AccuracyReport, until: date | None, *, was_named: bool) -> str:
    version = report.version
    if until and until <= version.cutoff:
        return f"Version {version.number} is already trained up to {version.cutoff}."
    if was_named or report.falls_short:
        return ""
    if report.figures["reports"] < version.criteria.minimum_reports:
        return f"Version {version.number} has too few later reports to fall short."
    return f"Version {version.number} does not fall short."
