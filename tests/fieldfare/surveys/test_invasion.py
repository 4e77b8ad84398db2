import numpy as np
import pandas as pd
import pytest

from fieldfare.surveys.invasion import invasion

KM = 1 / 111.195


def threat(*finds):
    """One km² of habitat lies at 0 km along the equator, and one at 5 km."""
    frame = pd.DataFrame(finds, columns=["km", "finding", "year"])
    frame = frame.assign(
        longitude=frame["km"] * KM,
        latitude=0.0,
        last_day=pd.to_datetime(frame["year"].astype(str)),
    )
    result = invasion(np.array([[0, 0], [5 * KM, 0]]), np.ones(2), frame, cell_size=100)
    return pytest.approx(tuple(vars(result).values()), abs=1e-3)


def test_exposure_halves_every_five_km_from_an_untreated_site():
    assert threat((10, "found", 2020)) == (2, 0.75, 5)
    assert threat((0, "found", 2020)) == (1, 0.5, 5)
    assert threat((60, "found", 2020)) == (2, 0, None)


def test_only_later_work_at_the_same_site_settles_a_find():
    found = 0, "found", 2020
    assert threat(found, (0.05, "treated", 2021)) == (1, 0, None)
    assert threat(found, (0.05, "eradicated", 2021)) == (2, 0, None)
    assert threat(found, (0.05, "eradicated", 2019)) == (1, 0.5, 5)
    assert threat(found, (0.5, "treated", 2021)) == (1, 0.5, 5)
