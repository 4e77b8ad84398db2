"""What yearly retraining would have gained on an area's own reports."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from django.utils import timezone
from django.utils.translation import gettext as _

from fieldfare.errors import CannotModelError, InputError
from fieldfare.improvement.backtest import Replay, summarised, tests_by_year
from fieldfare.improvement.rehearsal import Stage
from fieldfare.progress import Progress, part_of, silent
from fieldfare.suitability.settings import Settings
from models_app.layers.services import open_stack
from models_app.models import Kind
from models_app.models.terms import terms_in_force
from models_app.trainer import Order, Trainer
from models_app.versions import current_versions
from occurrences.frames import observations_in, report_frame, taxa_reported
from occurrences.models import Status, StudyArea, Taxon
from validation.improving.rehearsing import rehearse, with_candidate_rule
from validation.models.retraining import Backtest, require_years


def backtest_run(
    *,
    area: StudyArea,
    first_year: int,
    last_year: int,
    taxa: Sequence[Taxon] = (),
    kind: str = Kind.SUITABILITY,
    rule: str | None = None,
    folds: int | None = None,
    progress: Progress = silent,
) -> Backtest:
    """Train to the end of each year from first to last, test on the next, and store the result."""
    require_years(first_year, last_year, today=timezone.localdate())
    years, trainer = range(first_year, last_year + 1), Trainer(area)
    orders = _orders(area, taxa, kind, rule, folds)
    replays, skipped = [], []
    with open_stack(trainer.layers) as stack:
        stage = Stage(stack)
        for order in orders:
            progress(0, f"Reading the reports of {order.taxon}")
            try:
                replays.append((order, _replay(trainer, stage, order, years, was_named=bool(taxa))))
            except CannotModelError as reason:
                skipped.append({"taxon": order.taxon.name, "reason": str(reason)})
        # Year by year, so that a group's shared network is trained once for each.
        steps = len(years) * len(replays)
        for done, (year, (order, replay)) in enumerate(product(years, replays)):
            label = f"{year}, {order.taxon}: "
            replay.advance(year, part_of(progress, done / steps, (done + 1) / steps, label))
    rows = [
        {"taxon": order.taxon.name, "rule": order.settings.rule, **row}
        for order, replay in replays
        for row in replay.rows
    ]
    skipped += [{"taxon": o.taxon.name, "reason": r.reason} for o, r in replays if not r.rows]
    if not rows:
        examples = "".join(f" {row['taxon']}: {row['reason']}" for row in skipped[:3])
        raise InputError(_("No taxon can be trained and then tested in those years.") + examples)
    return Backtest.objects.create(
        area=area,
        kind=kind,
        first_year=first_year,
        last_year=last_year,
        figures={"folds": folds, **summarised(rows), "skipped": skipped},
    )


def _orders(
    area: StudyArea, taxa: Sequence[Taxon], kind: str, rule: str | None, folds: int | None
) -> list[Order]:
    """Use each taxon's current settings, but no cleaning: a flag may rest on later reports."""
    if not taxa:
        reported = taxa_reported(observations_in(area))
        taxa = list(Taxon.objects.filter(pk__in=reported).order_by("name"))
    stored = dict(current_versions(area).filter(kind=kind).values_list("taxon", "settings"))
    orders = []
    for taxon in dict.fromkeys(taxa):
        settings = Settings(**stored.get(taxon.pk, {}))
        settings = settings if folds is None else replace(settings, folds=folds)
        orders.append(with_candidate_rule(Order(taxon, settings, kind), area, rule))
    return orders


def _replay(
    trainer: Trainer, stage: Stage, order: Order, years: range, *, was_named: bool
) -> Replay:
    terms = terms_in_force(trainer.area, order.taxon)
    reports = observations_in(trainer.area).filter(
        taxon__in=order.taxon.covered_ids(), status=Status.VERIFIED
    )
    frame = report_frame(reports.filter(harm=True) if order.kind == Kind.RISK else reports)
    tests = tests_by_year(frame, stage.stack, years=years, max_error_m=terms.max_error_m)
    needed = 1 if was_named else terms.criteria.minimum_reports
    if len(tests) < needed:
        raise CannotModelError(f"Reports that could test it: {len(tests)}. It needs {needed}.")
    return Replay(tests, partial(rehearse, trainer, stage, order))
