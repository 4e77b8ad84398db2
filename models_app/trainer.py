"""From an area's reports and layers to a fitted map that is not yet stored."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from django.utils import timezone

from fieldfare.errors import InputError
from fieldfare.field_test.eligibility import may_train, searches_as_finds
from fieldfare.field_test.scoring import site_side_m
from fieldfare.progress import Progress
from fieldfare.rasters.stack import LayerStack
from fieldfare.suitability.fitting import ReportedCells
from fieldfare.suitability.habitat_map import FittedHabitat, HabitatMap, draw_habitats, fit_habitat
from fieldfare.suitability.settings import Settings
from models_app.layers.services import layers_in_use
from models_app.models import Kind, ModelVersion
from models_app.models.terms import terms_in_force
from models_app.versions import require_past_cutoff
from occurrences.frames import observations_in, report_frame
from occurrences.models import StudyArea, Taxon


@dataclass(frozen=True)
class Order:
    """One map to train. `clean` is a cleaning level, such as 3C, or empty for none."""

    taxon: Taxon
    settings: Settings
    kind: str = Kind.SUITABILITY
    clean: str = ""

    @classmethod
    def like(cls, version: ModelVersion) -> Order:
        return cls(version.taxon, Settings(**version.settings), version.kind, version.clean_level)


@dataclass(frozen=True)
class Inputs:
    """The reports that an order trains on, and its version as far as that is known before."""

    order: Order
    version: ModelVersion
    presences: pd.DataFrame
    group: pd.DataFrame
    absences: pd.DataFrame

    @property
    def cells(self) -> ReportedCells:
        return ReportedCells(
            presences=self.presences["cell"].to_numpy(),
            group=self.group["cell"].to_numpy(),
            group_taxa=self.group["taxon_id"].to_numpy(),
            absences=self.absences["cell"].to_numpy(),
        )


@dataclass(frozen=True)
class Fitted:
    inputs: Inputs
    habitat: FittedHabitat


@dataclass(frozen=True)
class Draft:
    """An unsaved version, with its files in a folder that is about to be deleted."""

    version: ModelVersion
    folder: Path
    report_ids: pd.Series


class Trainer:
    """Reads an area's reports once, then fits any number of maps to them."""

    def __init__(self, area: StudyArea) -> None:
        self.area = area
        self.layers = list(layers_in_use(area))
        self._cleaned: dict[str, pd.DataFrame] = {}
        if not self.layers:
            raise InputError(f"{area} has no layers to train on. Add some first.")

    def inputs(self, order: Order, until: date | None) -> Inputs:
        require_past_cutoff(until)
        terms = terms_in_force(self.area, order.taxon)
        reports = self._reports(order.clean)
        reports = reports[reports["group"].eq(order.taxon.group.casefold()) | _of(order, reports)]
        found = reports[may_train(reports, until=until, max_error_m=terms.max_error_m)]
        is_presence = _of(order, found) & (found["harm"] | (order.kind != Kind.RISK))
        presences = found[is_presence]
        cutoff = until or _latest_day(presences)

        searches = searches_as_finds(reports[_of(order, reports)])
        sound = may_train(searches, until=until, max_error_m=terms.max_error_m)
        group, absences = (
            rows[~(rows["last_day"] > pd.Timestamp(cutoff))]
            for rows in (found[~is_presence], searches[sound])
        )
        version = ModelVersion(
            area=self.area,
            taxon=order.taxon,
            kind=order.kind,
            cutoff=cutoff,
            settings=asdict(order.settings),
            clean_level=order.clean,
            inputs_sha256=self.digest(order.settings, presences, absences),
            test_criteria=asdict(terms.criteria),
            max_error_m=terms.max_error_m,
        )
        return Inputs(order, version, presences, group, absences)

    def fit(self, inputs: Inputs, stack: LayerStack, progress: Progress) -> Fitted:
        """Train, or raise CannotModelError with the reason."""
        habitat = fit_habitat(inputs.cells, stack, inputs.order.settings, progress=progress)
        return Fitted(inputs, habitat)

    @contextmanager
    def draw(
        self, batch: Sequence[Fitted], stack: LayerStack, progress: Progress
    ) -> Iterator[list[Draft]]:
        """Project a batch in one pass over the layers."""
        with TemporaryDirectory() as scratch:
            habitats = {Path(scratch, str(n)): fitted.habitat for n, fitted in enumerate(batch)}
            maps = draw_habitats(habitats, stack, progress=progress)
            yield list(
                map(self._draft, [fitted.inputs for fitted in batch], maps, habitats, strict=True)
            )

    def digest(self, settings: Settings, presences: pd.DataFrame, absences: pd.DataFrame) -> str:
        """Return the `inputs_sha256` of a version trained on these, with today's layers."""
        layers = [(layer.name, layer.source_sha256, layer.categorical) for layer in self.layers]
        digest = hashlib.sha256(json.dumps([asdict(settings), layers]).encode())
        digest.update(pd.concat([presences, absences])[["id", "cell"]].to_numpy().tobytes())
        return digest.hexdigest()

    def _draft(self, inputs: Inputs, habitat: HabitatMap, folder: Path) -> Draft:
        version, presences = inputs.version, inputs.presences
        version.summary = habitat.summary
        version.suitable_share = habitat.suitable_cells / habitat.mapped_cells
        version.mapped_km2 = habitat.mapped_cells * (self.area.cell_size / 1000) ** 2
        version.site_side_m = site_side_m(
            mapped_km2=version.mapped_km2, cell_size_m=self.area.cell_size
        )
        trained_on = presences["id"][presences["cell"].isin(habitat.presence_cells)]
        return Draft(version, folder, pd.concat([trained_on, inputs.absences["id"]]))

    @cached_property
    def _verified(self) -> pd.DataFrame:
        reports = report_frame(observations_in(self.area).filter(status="verified"))
        groups = {pk: group.casefold() for pk, group in Taxon.objects.values_list("pk", "group")}
        return reports.assign(
            cell=self.area.grid.cells_at(reports["longitude"], reports["latitude"]),
            group=reports["taxon_id"].map(groups).astype("category"),
        )

    def _reports(self, clean: str) -> pd.DataFrame:
        if not clean:
            return self._verified
        if clean not in self._cleaned:
            from occurrences.cleaning.services import flagged_ids

            flagged = flagged_ids(observations_in(self.area).filter(status="verified"), clean)
            self._cleaned[clean] = self._verified[~self._verified["id"].isin(flagged)]
        return self._cleaned[clean]


def _of(order: Order, reports: pd.DataFrame) -> pd.Series:
    return reports["taxon_id"].isin(order.taxon.covered_ids())


def _latest_day(reports: pd.DataFrame) -> date:
    latest, today = reports["last_day"].max(), timezone.localdate()
    return today if pd.isna(latest) else min(latest.date(), today)
