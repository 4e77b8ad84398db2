"""The work that is broken into, sent through the API as a client would."""

import io
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import httpx2
import numpy as np
from PIL import Image

from accounts.models import User
from accounts.tokens import token_create
from config.demo.loop import add_island
from fieldfare.progress import silent
from fieldfare.simulation.scenario import MIN_SIDE, simulate
from fieldfare.suitability.settings import Settings
from models_app.models import ModelVersion, State
from models_app.training import versions_train
from models_app.versions import version_promote
from occurrences.frames import observations_in
from occurrences.models import Observation
from occurrences.taxa import taxon_named

QUICK = {"folds": 2, "spatial_folds": 2, "background_cells": 300}
ROWS, PHOTOS = 300, 3


@dataclass(frozen=True)
class Work:
    """`made` counts what it has stored, which must be nothing or `whole`."""

    send: Callable[[httpx2.Client], httpx2.Response]
    made: Callable[[], int]
    whole: int


@dataclass
class Island:
    folder: Path
    days: count = field(default_factory=lambda: count(1))

    def __post_init__(self) -> None:
        self.scenario = scenario = simulate(self.folder, side=MIN_SIDE)
        self.area = add_island(scenario, silent)
        self.taxon = taxon_named(scenario.good)
        for _ in range(2):
            quick = Settings(**QUICK)
            versions_train(area=self.area, taxa=[self.taxon], until=scenario.cutoff, settings=quick)
        version_promote(version=ModelVersion.objects.get(number=2))
        manager = User.objects.create(email="manager@example.org", name="Manager", role="manager")
        self.token = token_create(user=manager, name="faults")
        self.places = [report.point.coords for report in observations_in(self.area)[:ROWS]]

    def an_import(self) -> Work:
        day = f"2026-01-{next(self.days):02}"
        rows = [
            f"{day}-{n},{self.taxon.name},{x},{y},{day}" for n, (x, y) in enumerate(self.places)
        ]
        header = "occurrenceID,scientificName,decimalLongitude,decimalLatitude,eventDate"
        files = {"file": ("records.csv", "\n".join([header, *rows]).encode())}
        stored = Observation.objects.filter(first_day=day)
        before = stored.count()
        return Work(
            lambda client: client.post("/api/imports/", data={"vouched": "true"}, files=files),
            lambda: stored.count() - before,
            len(rows),
        )

    def a_report(self) -> Work:
        (x, y), key = self.places[0], str(uuid.uuid4())
        said = {"taxon": self.taxon.pk, "longitude": x, "latitude": y, "day": "2026-03-01"}
        said |= {"key": key, "notes": key}
        files = [("photos", (f"{n}.jpg", _photo(n))) for n in range(PHOTOS)]
        stored = Observation.objects.filter(notes=key)
        return Work(
            lambda client: client.post("/api/reports/", data=said, files=files),
            lambda: stored.count() + stored.filter(photos__isnull=False).count(),
            1 + PHOTOS,
        )

    def a_training(self) -> Work:
        order = {"area": self.area.pk, "taxa": [self.taxon.pk], "settings": QUICK}
        order["until"] = str(self.scenario.cutoff)
        before = ModelVersion.objects.count()
        return Work(
            lambda client: client.post("/api/versions/train/", json=order),
            lambda: ModelVersion.objects.count() - before,
            1,
        )

    def a_promotion(self) -> Work:
        """A rollback, which also has to score the version again."""
        pk = ModelVersion.objects.filter(state=State.RETIRED).earliest("pk").pk
        return Work(
            lambda client: client.post(f"/api/versions/{pk}/promote/"),
            ModelVersion.objects.filter(pk=pk, state=State.CURRENT).count,
            1,
        )


def _photo(seed: int) -> bytes:
    pixels = np.random.default_rng(seed).integers(256, size=(200, 300, 3), dtype=np.uint8)
    Image.fromarray(pixels).save(file := io.BytesIO(), "JPEG")
    return file.getvalue()
