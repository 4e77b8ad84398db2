"""Training and storing versions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.errors import CancelledError, CannotModelError, InputError
from fieldfare.progress import Progress, part_of, silent
from fieldfare.suitability.habitat_map import training_share
from fieldfare.suitability.projection import maps_at_once
from fieldfare.suitability.settings import Settings
from jobs.files import new_folder, storing
from models_app.layers.services import open_stack
from models_app.models import Kind, ModelVersion, State
from models_app.trainer import Draft, Fitted, Inputs, Order, Trainer
from models_app.versions import version_publish
from occurrences.frames import observations_in, taxa_reported
from occurrences.models import StudyArea, Taxon


@dataclass
class TrainingOutcome:
    versions: list[ModelVersion] = field(default_factory=list)
    skipped: list[tuple[Taxon, str]] = field(default_factory=list)

    def summary(self) -> list[str]:
        made = [f"{version}: {State(version.state).label.lower()}." for version in self.versions]
        skipped = _("%(taxon)s: skipped. %(reason)s")
        return made + [skipped % {"taxon": taxon, "reason": why} for taxon, why in self.skipped]

    def as_json(self) -> dict[str, Any]:
        return {
            "versions": [
                {"taxon": version.taxon.name, "version": version.number, "state": version.state}
                for version in self.versions
            ],
            "skipped": [{"taxon": taxon.name, "reason": reason} for taxon, reason in self.skipped],
        }


def versions_train(
    *,
    area: StudyArea,
    taxa: Sequence[Taxon] | None,
    until: date | None,
    settings: Settings,
    kind: str = Kind.SUITABILITY,
    clean: str = "",
    user: User | None = None,
    progress: Progress = silent,
) -> TrainingOutcome:
    """Train each of `taxa`, or every taxon and modelling group that is reported in the area."""
    if taxa is None:
        reports = observations_in(area)
        if kind == Kind.RISK:
            reports = reports.filter(harm=True)
        taxa = list(Taxon.objects.filter(pk__in=taxa_reported(reports)))
        if not taxa:
            what = "report of harm" if kind == Kind.RISK else "report"
            raise InputError(f"No {what} lies inside {area}. Import some records first.")
    orders = [Order(taxon, settings, kind, clean) for taxon in dict.fromkeys(taxa)]
    return orders_train(Trainer(area), orders, until=until, user=user, progress=progress)


def orders_train(
    trainer: Trainer,
    orders: Sequence[Order],
    *,
    until: date | None,
    vet: Callable[[Inputs], None] = lambda inputs: None,
    user: User | None = None,
    progress: Progress = silent,
) -> TrainingOutcome:
    """Train in batches, whose maps are drawn together. A failure loses no model fitted before.

    `vet` may raise CannotModelError, to have an order skipped for that reason.
    """
    progress(0, "Reading the reports")
    outcome, grid = TrainingOutcome(), trainer.area.grid
    size, trained = maps_at_once(grid), training_share(grid)

    def fit(order: Order, step: Progress) -> Fitted | None:
        inputs = trainer.inputs(order, until)
        try:
            vet(inputs)
            return trainer.fit(inputs, stack, step)
        except CannotModelError as reason:
            outcome.skipped.append((order.taxon, str(reason)))
            return None

    def finish(batch: list[Fitted], step: Progress) -> None:
        if batch:
            with trainer.draw(batch, stack, step) as drafts:
                outcome.versions.extend(_store(draft, trainer, user) for draft in drafts)

    with open_stack(trainer.layers) as stack:
        for first in range(0, len(orders), size):
            some, batch = orders[first : first + size], []
            step = part_of(progress, first / len(orders), (first + len(some)) / len(orders))
            each, drawing = trained / len(some), part_of(step, trained, 1)
            try:
                for n, order in enumerate(some):
                    own = part_of(step, n * each, (n + 1) * each, f"{order.taxon}: ")
                    if fitted := fit(order, own):
                        batch.append(fitted)
            except CancelledError:
                raise
            except Exception:
                finish(batch, drawing)
                raise
            finish(batch, drawing)
    return outcome


def _store(draft: Draft, trainer: Trainer, user: User | None) -> ModelVersion:
    version = draft.version
    version.created_by, version.folder = user, new_folder("versions")
    with storing(draft.folder.iterdir(), version.folder):
        return version_publish(version=version, layers=trainer.layers, report_ids=draft.report_ids)
