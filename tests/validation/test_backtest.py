import pytest

from fieldfare.errors import InputError
from tests.support.site import command
from validation.models.retraining import Backtest


def test_a_backtest_scores_the_maps_that_training_would_have_stored(island):
    area, taxon, year = island.area, island.failing.taxon, island.scenario.cutoff.year
    span = ("--from", year, "--to", year + 3)
    result = command("backtest", area, "--taxon", taxon, *span, "--rule", "votes:1")
    first, *later = result["rows"]
    assert first["retrained"] == first["never_retrained"]
    assert [row["retrained"]["trained_to"] + 1 for row in later] == [row["year"] for row in later]

    stored = command("validate", area, "--taxon", taxon)["taxa"][0]
    overall, never = result["overall"], result["overall"]["never_retrained"]
    assert (overall["reports"], never["hits"]) == (stored["reports"], stored["hits"])
    assert never["suitable_share"] == pytest.approx(stored["suitable_share"], abs=0.01)
    assert overall["retrained"]["rate"] > never["rate"]
    assert Backtest.objects.get().as_json() == result


@pytest.mark.parametrize(
    ("first", "last", "cause"),
    [(2020, 2019, "earlier one first"), (2020, 9000, "must be over"), (1900, 1901, "No taxon")],
)
def test_years_that_cannot_be_replayed_store_nothing(island, first, last, cause):
    with pytest.raises(InputError, match=cause):
        command("backtest", island.area, "--from", first, "--to", last)
    assert not Backtest.objects.exists()
