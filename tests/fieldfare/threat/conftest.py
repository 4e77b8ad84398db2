import numpy as np
import pandas as pd
import pytest

from fieldfare.threat.labels import latest_labels
from fieldfare.threat.settings import ThreatSettings
from fieldfare.threat.training import train_threat_model


@pytest.fixture(scope="package")
def quick():
    return ThreatSettings(repeats=1, folds=3, bootstraps=20)


@pytest.fixture(scope="package")
def flora():
    """Taxa are threatened below 5,000 km² (criterion B), or if hunted (criterion A)."""
    rng, count = np.random.default_rng(0), 200
    genera = [f"Genus{letter}" for letter in rng.choice(list("abcdef"), count)]
    eoo = 10 ** rng.uniform(1, 7, count)
    predictors = pd.DataFrame(
        {
            "eoo_km2": eoo,
            "aoo_km2": 4 * np.ceil(eoo**0.35),
            "locations": np.ceil(eoo**0.25),
            "hunting": rng.random(count),
            "noise": rng.normal(size=count),
            "genus": genera,
        },
        index=[f"Taxon {number:03}" for number in range(count)],
    )
    small, hunted = eoo < 5000, predictors["hunting"].to_numpy() > 0.8
    assessments = pd.DataFrame(
        {
            "taxon": predictors.index,
            "category": np.where(small | hunted, "EN", "LC"),
            "criteria": np.select([small, hunted], ["B1ab(iii)", "A2d"], ""),
            "year": 2010,
        }
    )
    return predictors, latest_labels(assessments[:150]).rows, latest_labels(assessments).rows


@pytest.fixture(scope="package")
def model(flora, quick):
    return train_threat_model(*flora[:2], quick)
