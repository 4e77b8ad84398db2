"""Training versions from the site's reports and layers."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from fieldfare.errors import CannotModelError, InputError
from fieldfare.field_test.criteria import Criteria
from fieldfare.field_test.eligibility import may_train
from fieldfare.field_test.scoring import site_side_m
from fieldfare.progress import Progress, part_of, silent
from fieldfare.suitability.habitat_map import make_habitat_map
from fieldfare.suitability.settings import Settings
from jobs.files import new_folder, storing
from models_app.layers.services import layers_in_use, open_stack
from models_app.models import ModelVersion, State
from models_app.versions import live_versions, version_publish
from occurrences.frames import observations_in, report_frame
from occurrences.models import StudyArea, Taxon


@dataclass(frozen=True)
class Order:
    """One map to train. With `only_if_new`, a live version of the same inputs is reason to skip."""

    taxon: Taxon
    settings: Settings
    only_if_new: bool = False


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
    user: User | None = None,
    progress: Progress = silent,
) -> TrainingOutcome:
    """Train each of `taxa`, or every taxon and modelling group that is reported in the area."""
    if taxa is None:
        reported = observations_in(area).values_list("taxon", flat=True).distinct()
        taxa = list(Taxon.objects.filter(pk__in=Taxon.objects.covering(reported)))
        if not taxa:
            raise InputError(f"No report lies inside {area}. Import some records first.")
    orders = [Order(taxon, settings) for taxon in dict.fromkeys(taxa)]
    return Trainer(area, until, user).run(orders, progress)


class Trainer:
    """Reads an area's reports once, then trains any number of taxa on them."""

    def __init__(self, area: StudyArea, until: date | None, user: User | None) -> None:
        if until and until > timezone.localdate():
            raise InputError(
                f"The cut-off {until} is in the future, so nothing could test the map."
            )
        self.area, self.until, self.user = area, until, user
        self.layers = list(layers_in_use(area))
        if not self.layers:
            raise InputError(f"{area} has no layers to train on. Add some first.")

    def run(self, orders: Sequence[Order], progress: Progress) -> TrainingOutcome:
        """Store each version as it is finished, so that a later failure loses none."""
        progress(0, "Reading the reports")
        reports = self._usable_reports()
        outcome = TrainingOutcome()
        with open_stack(self.layers) as self.stack:
            for index, order in enumerate(orders):
                shares = index / len(orders), (index + 1) / len(orders)
                try:
                    step = part_of(progress, *shares, prefix=f"{order.taxon}: ")
                    outcome.versions.append(self._train(order, reports, step))
                except CannotModelError as reason:
                    outcome.skipped.append((order.taxon, str(reason)))
        return outcome

    def _usable_reports(self) -> pd.DataFrame:
        reports = report_frame(observations_in(self.area))
        reports = reports[may_train(reports, until=self.until, max_error_m=self.area.cell_size)]
        groups = {pk: group.casefold() for pk, group in Taxon.objects.values_list("pk", "group")}
        return reports.assign(
            cell=self.area.grid.cells_at(reports["longitude"], reports["latitude"]),
            group=reports["taxon_id"].map(groups),
        )[["id", "taxon_id", "group", "last_day", "cell"]]

    def _train(self, order: Order, reports: pd.DataFrame, progress: Progress) -> ModelVersion:
        is_own = reports["taxon_id"].isin(order.taxon.covered_ids())
        presences = reports[is_own]
        cutoff = self.until or _latest_day(presences)
        in_group = reports["group"] == order.taxon.group.casefold()
        others = reports[in_group & ~is_own & ~(reports["last_day"] > pd.Timestamp(cutoff))]
        version = ModelVersion(
            area=self.area,
            taxon=order.taxon,
            created_by=self.user,
            cutoff=cutoff,
            settings=asdict(order.settings),
            inputs_sha256=self._digest(order, presences),
            folder=new_folder("versions"),
            test_criteria=asdict(Criteria()),
            max_error_m=self.area.cell_size,
        )
        same = live_versions() & version.lineage().filter(inputs_sha256=version.inputs_sha256)
        if order.only_if_new and (twin := same.first()):
            raise CannotModelError(f"It has no new reports or layers since version {twin.number}.")

        with TemporaryDirectory() as scratch:
            habitat = make_habitat_map(
                presence_cells=presences["cell"].to_numpy(),
                group_cells=others["cell"].to_numpy(),
                stack=self.stack,
                out_dir=Path(scratch),
                settings=order.settings,
                progress=progress,
            )
            version.summary = habitat.summary
            version.suitable_share = habitat.suitable_cells / habitat.mapped_cells
            version.mapped_km2 = habitat.mapped_cells * (self.area.cell_size / 1000) ** 2
            version.site_side_m = site_side_m(
                mapped_km2=version.mapped_km2, cell_size_m=self.area.cell_size
            )
            with storing(Path(scratch).iterdir(), version.folder):
                trained_on = presences["id"][presences["cell"].isin(habitat.presence_cells)]
                return version_publish(version=version, layers=self.layers, report_ids=trained_on)

    def _digest(self, order: Order, presences: pd.DataFrame) -> str:
        layers = [(layer.name, layer.source_sha256, layer.categorical) for layer in self.layers]
        digest = hashlib.sha256(json.dumps([asdict(order.settings), layers]).encode())
        digest.update(presences[["id", "cell"]].to_numpy().tobytes())
        return digest.hexdigest()


def _latest_day(reports: pd.DataFrame) -> date:
    latest, today = reports["last_day"].max(), timezone.localdate()
    return today if pd.isna(latest) else min(latest.date(), today)
