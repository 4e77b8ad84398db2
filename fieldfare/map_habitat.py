"""From a file of records and raster files to habitat maps and their card."""

import shutil
from collections.abc import Collection, Sequence
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from fieldfare.card.card import model_card
from fieldfare.card.maps import pictured_cells
from fieldfare.diagnostics.stored import StoredModel
from fieldfare.errors import CannotModelError, InputError
from fieldfare.field_test.eligibility import may_train, searches_as_finds
from fieldfare.field_test.files import rows_of_taxon
from fieldfare.field_test.scoring import cell_size_m
from fieldfare.progress import Progress, part_of, silent
from fieldfare.rasters.common_grid import layers_on_first_grid
from fieldfare.rasters.grid import OFF_GRID
from fieldfare.rasters.stack import LayerStack
from fieldfare.records.reader import read_records
from fieldfare.suitability.habitat_map import make_habitat_map
from fieldfare.suitability.projection import OUTPUTS
from fieldfare.suitability.sampling import keep_cells
from fieldfare.suitability.settings import Settings

REPORT = "report.html"


def map_habitat(
    records_file: Path | str,
    layer_files: Sequence[Path | str],
    out_dir: Path | str,
    *,
    taxon: str | None = None,
    categorical: Collection[str] = (),
    until: date | None = None,
    settings: Settings | None = None,
    crs: str | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
    keep_model: bool = False,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Write the three rasters and report.html, on the first layer's grid, or write nothing.

    The file's other taxa are the target group, and a row with no status is taken as verified.
    `keep_model` adds the stored model, whose training rows give the cells of the records.
    """
    records_file, out_dir = Path(records_file), Path(out_dir)
    progress(0, f"Reading {records_file.name}")
    records = read_records(records_file, crs=crs, date_order=date_order, encoding=encoding)
    rows = records.rows.assign(verified=records.rows["verification"].isin(["verified", ""]))
    own = rows_of_taxon(rows, taxon, file_name=records_file.name)
    if until and own["last_day"].isna().all():
        raise InputError(f"{records_file.name} has no dates to compare with --until.")
    name = own["taxon"].iloc[0]

    with TemporaryDirectory() as scratch:
        layers = layers_on_first_grid(
            [Path(file) for file in layer_files],
            Path(scratch),
            categorical=categorical,
            crs=crs,
            progress=part_of(progress, 0, 0.1),
        )
        draft = Path(scratch) / "model"
        with LayerStack(layers) as stack:

            def cells(reports: pd.DataFrame) -> pd.Series:
                sound = reports[
                    may_train(reports, until=until, max_error_m=cell_size_m(stack.grid))
                ]
                found = stack.grid.cells_at(sound["longitude"], sound["latitude"])
                return pd.Series(found, index=sound["taxon"])

            presences, group = cells(own), cells(rows.drop(own.index))
            absences = cells(searches_as_finds(own))
            # Scattered cells cost a pass over the layers, so the report's share training's.
            keep_cells(stack, presences, group, absences, pictured_cells(stack.grid))
            on_grid = presences[presences != OFF_GRID]
            made_by = f", made by {until}" if until else ""
            used = (
                f"{on_grid.size:,} of {len(own):,} are on the layers' grid and fit to train on: "
                f"verified, wild, found{made_by} and precise to a cell"
            )
            try:
                habitat = make_habitat_map(
                    presence_cells=on_grid,
                    group_cells=group,
                    group_taxa=pd.factorize(group.index)[0],
                    absence_cells=absences,
                    stack=stack,
                    out_dir=draft,
                    settings=settings or Settings(),
                    progress=part_of(progress, 0.1, 0.8),
                )
            except CannotModelError as reason:
                raise CannotModelError(
                    f"{name} cannot be modelled. {reason} "
                    f"Of its rows in {records_file.name}, {used}."
                ) from None

        progress(0.8, "Writing the report")
        model = StoredModel(draft)
        facts = {"Records file": records_file.name, "Records of the taxon": used}
        card = model_card(model, name, facts=facts, open_layers=lambda: stack)
        (draft / REPORT).write_text(card.html(), "utf-8")
        names = [*(f"{output}.tif" for output in OUTPUTS), REPORT]
        _deliver(list(draft.iterdir()) if keep_model else [draft / name for name in names], out_dir)
    return {
        "taxon": name,
        "members": [member["name"] for member in habitat.summary["members"] if member["kept"]],
        "cells": habitat.mapped_cells,
        "suitable_cells": habitat.suitable_cells,
        "presence_cells": habitat.summary["presences"],
        "background": habitat.summary["background"],
        "ensemble": habitat.summary["ensemble"],
        "notes": habitat.summary["notes"],
        "skipped": records.skipped["reason"].value_counts().to_dict(),
        "files": [str(out_dir / name) for name in names],
    }


def _deliver(files: Sequence[Path], out_dir: Path) -> None:
    """Copy all before renaming any, so that a full disk leaves no mixture of old and new."""
    out_dir.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out_dir, prefix=".making-") as arriving:
        for copy in [Path(shutil.move(file, arriving)) for file in files]:
            copy.replace(out_dir / copy.name)
